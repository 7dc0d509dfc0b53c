#include "translator/lower/Symbols.h"

#include "translator/analyze/TypeLayout.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Diagnostics.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace cuport {
namespace {

class InitialValueWriter {
public:
  InitialValueWriter(image::Symbol &symbol, const DataLayout &layout,
                     const DenseMap<const Value *, uint32_t> &numbers)
      : symbol(symbol), layout(layout), numbers(numbers) {}

  void write(const Constant &value, uint64_t offset) {
    if (value.isNullValue() || isa<UndefValue>(value)) return;
    if (const auto *data = dyn_cast<ConstantDataSequential>(&value))
      return writeBytes(data->getRawDataValues(), offset);
    if (const auto *integer = dyn_cast<ConstantInt>(&value))
      return writeBits(integer->getValue(), offset);
    if (const auto *real = dyn_cast<ConstantFP>(&value))
      return writeBits(real->getValueAPF().bitcastToAPInt(), offset);
    if (!isa<ConstantAggregate>(value)) return writeAddress(value, offset);
    auto *record = dyn_cast<StructType>(value.getType());
    for (const Use &element : value.operands()) {
      unsigned i = element.getOperandNo();
      uint64_t start = record ? layout.getStructLayout(record)->getElementOffset(i).getFixedValue()
                              : i * layout.getTypeAllocSize(element->getType()).getFixedValue();
      write(*cast<Constant>(element), offset + start);
    }
  }

private:
  void writeBytes(StringRef bytes, uint64_t offset) {
    symbol.initialBytes.resize(std::max(symbol.initialBytes.size(), offset + bytes.size()));
    copy(bytes, symbol.initialBytes.data() + offset);
  }

  void writeBits(const APInt &bits, uint64_t offset) {
    writeBytes({reinterpret_cast<const char *>(bits.getRawData()), (bits.getBitWidth() + 7) / 8},
               offset);
  }

  void writeAddress(const Constant &value, uint64_t offset) {
    if (isa<PtrToIntOperator>(value)) return write(*cast<Constant>(value.getOperand(0)), offset);
    APInt addend(64, 0);
    const Value *base = value.stripAndAccumulateConstantOffsets(layout, addend, true);
    if (auto target = numbers.find(base); target != numbers.end())
      return symbol.relocations.push_back({offset, target->second, addend.getSExtValue()});
    const auto *number = dyn_cast<ConstantExpr>(base);
    if (number && number->getOpcode() == Instruction::IntToPtr && addend.isZero())
      return write(*number->getOperand(0), offset);
    if (!isa<ConstantPointerNull>(base))
      internalError("the first value of '" + symbol.name + "' holds the address of '" +
                    base->getName() + "', which is not defined on the device");
    writeBits(addend, offset);
  }

  image::Symbol &symbol;
  const DataLayout &layout;
  const DenseMap<const Value *, uint32_t> &numbers;
};

} // namespace

std::vector<GlobalVariable *> symbolsOf(Module &module) {
  std::vector<GlobalVariable *> symbols;
  for (GlobalVariable &variable : module.globals())
    if (!variable.isDeclaration() && !isPointerInto(variable, kSharedSpace))
      symbols.push_back(&variable);
  return symbols;
}

std::vector<image::Symbol> describeSymbols(Module &module) {
  const DataLayout &layout = module.getDataLayout();
  std::vector<GlobalVariable *> variables = symbolsOf(module);
  DenseMap<const Value *, uint32_t> numbers;
  for (const GlobalVariable *variable : variables) numbers.try_emplace(variable, numbers.size());
  std::vector<image::Symbol> symbols;
  for (const GlobalVariable *variable : variables) {
    image::Symbol &symbol = symbols.emplace_back();
    symbol.name = variable->getName();
    symbol.size = layout.getTypeAllocSize(variable->getValueType());
    symbol.alignment = layout.getPreferredAlign(variable).value();
    symbol.isManaged = variable->getSection() == "cuport_managed";
    if (const DIGlobalVariable *source = debugInfoOf(*variable))
      symbol.layout = layoutOf(source->getType());
    InitialValueWriter(symbol, layout, numbers).write(*variable->getInitializer(), 0);
  }
  return symbols;
}

const DIGlobalVariable *debugInfoOf(const GlobalVariable &variable) {
  SmallVector<DIGlobalVariableExpression *> sources;
  variable.getDebugInfo(sources);
  return sources.empty() ? nullptr : sources.front()->getVariable();
}

} // namespace cuport
