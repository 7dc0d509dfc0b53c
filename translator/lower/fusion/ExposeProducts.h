#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::fusion {

/// Makes those of nvcc's simplifications that bring a product next to a sum. None changes a value:
///   (float)((double)a + 1.0)  ->  a + 1.0f
///   c ? a * b : a * d         ->  a * (c ? b : d)
///   s = a * b; for (i = 1; i < 4; ++i) s += ...  ->  the first round stands before the loop
///   p = a * b; t = tex2D(...); p + t  ->  the product follows the fetch
void exposeProducts(llvm::Function &function, bool flushesDenormals);

} // namespace cuport::fusion
