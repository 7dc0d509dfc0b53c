#include "translator/block/BlockForm.h"

namespace cuport {

void makeBlockForm(llvm::Function &, Wanted, VariantSink) {}

} // namespace cuport
