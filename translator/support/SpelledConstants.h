// How the source spells the constants that Clang folds to numbers. The front end uses this too,
// without linking the translator.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace cuport {

constexpr char kSpelledConstants[] = "cuport.constants";

/// A macro, enumerator or const variable.
struct ConstantDefinition {
  enum Kind : uint8_t { Global, Enumerator, Local };

  std::string name;
  int kind = Global;
  std::string type; ///< As OpenCL C spells it; `int` for any integer that fits one.
  int64_t bits = 0; ///< An integer's value, or a real's as a double.
  std::string text; ///< An expression of the definitions before it; may be empty.

  bool operator==(const ConstantDefinition &) const = default;
};

/// One constant operand or array extent.
struct SpelledConstant {
  std::string file; ///< Without its folder.
  int line = 0;
  std::string place; ///< The column of its operation, or `tile[1]` for a variable's second extent.
  bool isReal = false;
  int64_t bits = 0;      ///< After implicit conversions.
  std::string text;      ///< Empty for a plain number.
  std::string operation; ///< The outermost operator of `text`; `u` if it is unary.
  std::string type;      ///< Of `text`.
  std::vector<ConstantDefinition> definitions;
};

inline llvm::json::Value toJSON(const ConstantDefinition &one) {
  return llvm::json::Object{{"name", one.name},
                            {"kind", one.kind},
                            {"type", one.type},
                            {"bits", one.bits},
                            {"text", one.text}};
}

inline bool fromJSON(const llvm::json::Value &value, ConstantDefinition &one,
                     llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  return fields.map("name", one.name) && fields.map("kind", one.kind) &&
         fields.map("type", one.type) && fields.map("bits", one.bits) &&
         fields.map("text", one.text);
}

inline bool fromJSON(const llvm::json::Value &value, SpelledConstant &one, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  return fields.map("line", one.line) && fields.map("place", one.place) &&
         fields.map("isReal", one.isReal) && fields.map("bits", one.bits) &&
         fields.map("text", one.text) && fields.map("operation", one.operation) &&
         fields.map("type", one.type) && fields.map("definitions", one.definitions);
}

inline void recordConstant(llvm::Module &module, const SpelledConstant &one) {
  llvm::json::Value fields =
      llvm::json::Object{{"line", one.line},     {"place", one.place},
                         {"isReal", one.isReal}, {"bits", one.bits},
                         {"text", one.text},     {"operation", one.operation},
                         {"type", one.type},     {"definitions", one.definitions}};
  llvm::LLVMContext &context = module.getContext();
  // A file's name need not be Unicode, as JSON's strings are.
  module.getOrInsertNamedMetadata(kSpelledConstants)
      ->addOperand(llvm::MDNode::get(
          context, {llvm::MDString::get(context, one.file),
                    llvm::MDString::get(context, llvm::formatv("{0}", fields).str())}));
}

inline std::vector<SpelledConstant> constantsOf(const llvm::Module &module) {
  std::vector<SpelledConstant> constants;
  if (const llvm::NamedMDNode *list = module.getNamedMetadata(kSpelledConstants))
    for (const llvm::MDNode *entry : list->operands()) {
      auto part = [&](unsigned at) { return cast<llvm::MDString>(entry->getOperand(at)); };
      constants.push_back(cantFail(llvm::json::parse<SpelledConstant>(part(1)->getString())));
      constants.back().file = part(0)->getString();
    }
  return constants;
}

} // namespace cuport
