#include "translator/print/ProgramPrinter.h"

#include "translator/print/BlockPrinter.h"
#include "translator/print/BodyWriter.h"
#include "translator/print/FoldIncrements.h"
#include "translator/print/HelperParts.h"
#include "translator/print/Literals.h"
#include "translator/print/Names.h"
#include "translator/print/Parameters.h"
#include "translator/print/Polish.h"
#include "translator/print/RemoveGotos.h"
#include "translator/support/KeptCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceInfo.h"
#include "translator/support/StandardPasses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport::print {
namespace {

/// The function's shared and private variables in memory, each with its type and alignment.
MapVector<const Value *, std::pair<Type *, Align>> objectsOf(const Function &function) {
  MapVector<const Value *, std::pair<Type *, Align>> objects;
  for (const Instruction &instruction : instructions(function)) {
    if (const auto *local = dyn_cast<AllocaInst>(&instruction);
        local && !local->use_empty() && !isPlainVariable(*local))
      objects[local] = {local->getAllocatedType(), local->getAlign()};
    for (const Value *operand : instruction.operand_values())
      if (const auto *shared = dyn_cast<GlobalVariable>(operand))
        objects[shared] = {shared->getValueType(),
                           function.getDataLayout().getPreferredAlign(shared)};
  }
  return objects;
}

Function &prepared(Function &function) {
  // This would also fold a load that only seems to be unconditional.
  if (!keepsShape(function)) removeUnreachableBlocks(function);
  expandConstantExpressions(function);
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration())
      keepCall(*call);
  return function;
}

/// With its class, but without namespaces.
std::string shortNameOf(const DISubprogram &function) {
  const auto *owner = dyn_cast_or_null<DICompositeType>(function.getScope());
  std::string name = withoutScopes(function.getName());
  if (owner) return withoutScopes(owner->getName()) + "_" + name;
  // Operators are overloaded as a rule.
  if (name.starts_with("operator"))
    for (const DIType *type : drop_begin(function.getType()->getTypeArray())) {
      while (const auto *derived = dyn_cast_or_null<DIDerivedType>(type))
        type = derived->getBaseType();
      std::string word = "_" + (type ? withoutScopes(type->getName()) : "");
      if (!name.ends_with(word)) name += word;
    }
  return name;
}

bool hasOwnLabel(const Function &function) {
  return any_of(instructions(function), [](const Instruction &each) {
    return any_of(each.getDbgRecordRange(), [](const DbgRecord &record) {
      const auto *label = dyn_cast<DbgLabelRecord>(&record);
      return label && !label->getLabel()->getName().empty() &&
             !isLibraryScope(*label->getLabel()->getScope());
    });
  });
}

} // namespace

/// One function's parameters and statements.
class ProgramPrinter::Definition {
public:
  Definition(ProgramPrinter &program, Function &function, bool mayAlias,
             std::set<unsigned> aliasingParameters = {})
      : program(program), function(prepared(function)),
        aliasingParameters(std::move(aliasingParameters)),
        isForPeople(program.audience == Audience::People), objects(objectsOf(function)),
        comments(program.sourceText) {
    if (!spell(mayAlias)) spell(true);
    if (isForPeople && !hasOwnLabel(function))
      removeGotos(body, [&] {
        const CType *type = program.types.boolean();
        return Expr{placeholderOf(variables->addTemporary(type, "done")), Binding::Primary, type};
      });
    if (isForPeople) foldIncrements(body, *variables);
    polish(body);
  }

  /// `head` ends before the parameters' bracket.
  std::string write(const std::string &head, bool isForRuntime, const std::string &prologue = {}) {
    BodyWriter writer(body, *variables, program.types, isForPeople ? &comments : nullptr);
    for (const CType *type : parameterTypes)
      addWords(program.types.spell(type), writer.takenNames());
    std::string localConstants =
        program.constants ? program.constants->declare(constants, writer.takenNames()) : "";
    std::string parameters = parameterList(writer);
    const DISubprogram *source = isForPeople ? function.getSubprogram() : nullptr;
    std::string text = (source ? comments.headingOf(*source) : "") + head + "(" + parameters;
    text += isForRuntime ? " CUPORT_EXTRA_PARAMETERS) {\n" : ") {\n";
    text += localConstants;
    for (const Value *object : make_first_range(objects))
      if (variables->numberOf(*object) >= function.arg_size() &&
          (!isForPeople || !variables->isScoped(*object)))
        writer.declareAtTop(variables->numberOf(*object),
                            isa<GlobalVariable>(object) ? "__local " : "");
    text += writer.write((isForRuntime ? "  CUPORT_PROLOGUE\n" : "") + prologue) + "}\n";
    if (program.constants)
      for (const std::string &name : make_second_range(writer.givenNames()))
        program.constants->noteVariable(name);
    return text;
  }

  std::vector<std::string> parameterNames;
  std::vector<const CType *> parameterTypes;

private:
  Variable &variableOf(const Value &value) { return (*variables)[variables->numberOf(value)]; }

  /// False if a pointer that the source has cast would pass through one that C's alias rules bind.
  bool spell(bool mayAlias) {
    CTypes &types = program.types;
    variables.emplace(function, program.audience);
    parameterTypes.clear();
    for (const Argument &parameter : function.args())
      parameterTypes.push_back(variableOf(parameter).type = parameterType(
                                   types, parameter, program.audience,
                                   mayAlias || aliasingParameters.contains(parameter.getArgNo())));
    for (auto &[object, storage] : objects) {
      Variable &variable = variableOf(*object);
      variable.type =
          objectType(types, variable.sourceType, storage.first, function.getDataLayout());
      if (storage.second > variable.type->alignment) variable.alignment = storage.second.value();
      if (program.constants)
        variable.extents = program.constants->extentsOf(variable.wantedName, variable.origin,
                                                        *variable.type, constants);
    }
    constants.needsEnums |= any_of(
        function, [](const BasicBlock &block) { return isa<SwitchInst>(block.getTerminator()); });
    auto spellingOf = [&](const DILocation *position, bool isReal, int64_t bits) {
      return program.constants ? program.constants->find(position, isReal, bits, constants)
                               : std::nullopt;
    };
    ExpressionPrinter expressions(function.getDataLayout(), types, program.helpers, *variables,
                                  program, {program.audience, mayAlias, spellingOf});
    PrintedBlocks blocks = printBlocks(function, expressions, *variables, program.audience,
                                       resultType(types, function));
    if (expressions.hasLostAliasing && !mayAlias) return false;
    body = structure(function, std::move(blocks), {isForPeople, program.keepsUnrolling});
    return true;
  }

  std::string parameterList(BodyWriter &writer) {
    struct Listed {
      std::string declaration;
      std::string above = {};
      std::string beside = {};
    };
    SmallVector<Listed> listed;
    for (const Argument &parameter : function.args()) {
      if (&parameter == resultParameterOf(function)) continue;
      std::string name =
          parameterNames.emplace_back(writer.nameAtTop(variables->numberOf(parameter)));
      bool isRestrict = parameter.hasNoAliasAttr() && !parameter.hasByValAttr();
      listed.push_back({(variableOf(parameter).isConst ? "const " : "") +
                        program.types.spell(variableOf(parameter).type,
                                            isRestrict ? "restrict " + name : name)});
      if (isForPeople && isKernel(function)) listed.back().above = explanationOf(parameter);
    }
    // A comment is about the last parameter on its line.
    for (size_t at = listed.size(); isForPeople && at-- > 0;) {
      Origin origin = variableOf(*function.getArg(at)).origin;
      if (origin.scope && origin.line < origin.scope->getSubprogram()->getScopeLine())
        listed[at].beside = comments.beside(origin);
      if (at > 0 && listed[at].above == listed[at - 1].above) listed[at].above.clear();
    }
    std::string text;
    for (const Listed &each : listed) {
      if (!each.above.empty())
        text += (text.ends_with("\n") ? "" : "\n") + ("    // " + each.above + "\n");
      text += (text.empty() ? "" : text.ends_with("\n") ? "    " : " ") + each.declaration;
      if (&each != &listed.back()) text += ",";
      if (!each.beside.empty()) text += " //" + each.beside + "\n";
    }
    return text.empty() ? "void" : text;
  }

  ProgramPrinter &program;
  Function &function;
  std::set<unsigned> aliasingParameters;
  bool isForPeople;
  MapVector<const Value *, std::pair<Type *, Align>> objects;
  Comments comments;
  ConstantNames::Scope constants;
  std::optional<Variables> variables;
  Statements body;
};

std::string ProgramPrinter::claimFunctionName(const std::string &sourceName) {
  return claimName(legalGlobalName(readableFunctionName(sourceName)), globalNames);
}

void ProgramPrinter::reserve(const std::string &sourceName) {
  reservedNames.emplace(sourceName, claimFunctionName(sourceName));
}

const Callee &ProgramPrinter::calleeOf(Function &function, bool mayAlias) {
  if (auto known = callees.find({&function, mayAlias}); known != callees.end())
    return known->second;
  Definition definition(*this, function, mayAlias);
  std::string name = keepsShape(function)
                         ? shortNameOf(*function.getSubprogram()) + nameSuffixOf(function).str()
                         : "body";
  Callee callee{claimFunctionName(name), definition.parameterTypes, resultType(types, function)};
  std::string head =
      callee.result ? types.spell(callee.result, callee.name) : "void " + callee.name;
  if (function.hasFnAttribute(Attribute::NoInline))
    head.insert(0, "__attribute__((noinline)) ");
  else if (function.hasFnAttribute(kHeadMacro))
    head.insert(0, headMacroOf(function));
  else if (resultParameterOf(function))
    head.insert(0, helpers.use("inline").name + " ");
  functions += "\n" + definition.write(head, false);
  return callees[{&function, mayAlias}] = callee;
}

std::string ProgramPrinter::headMacroOf(const Function &function) {
  std::string head;
  for (StringRef macro : split(function.getFnAttribute(kHeadMacro).getValueAsString(), ' '))
    if (!macro.empty()) head += helpers.use(macro).name + " ";
  return head;
}

Expr ProgramPrinter::tableOf(const CallInst &read) {
  unsigned number = 0;
  read.getFnAttr(kTableNumber).getValueAsString().getAsInteger(10, number);
  const MDNode &table = *read.getModule()->getNamedMetadata(kTables)->getOperand(number);
  auto [entry, isNew] = tables.try_emplace(&table);
  if (!isNew) return entry->second;
  const auto &source = *cast<DIGlobalVariable>(table.getOperand(0));
  const auto &values = *mdconst::extract<Constant>(table.getOperand(1));
  const CType *type = objectType(types, source.getType(), values.getType(), read.getDataLayout());
  std::string name = claimName(legalGlobalName(source.getName()), globalNames);
  functions += "\n__constant " + types.spell(type, name) + " = " +
               initializerOf(types, values, type) + ";\n";
  return entry->second = {name, Binding::Primary, type};
}

PrintedKernel ProgramPrinter::add(Function &kernel, const KernelRequest &request) {
  keepsUnrolling = request.keepsUnrolling;
  std::string name;
  if (auto reserved = reservedNames.lower_bound(request.sourceName);
      reserved != reservedNames.end() && reserved->first == request.sourceName)
    name = reservedNames.extract(reserved).mapped();
  else
    // Drivers have functions of their own beyond the standard's, which a suffix stays clear of.
    name = claimFunctionName(request.sourceName + "_kernel");
  if (!request.preamble.empty() && preambles.insert(request.preamble).second)
    functions += "\n" + request.preamble;
  if (preambles.insert(request.fileStart).second) fileStart += request.fileStart;
  if (keepsShape(kernel) && !constants) constants.emplace(*kernel.getParent(), types, globalNames);
  Definition definition(*this, kernel, audience == Audience::Runtime, request.aliasingParameters);
  functions +=
      "\n" + definition.write(request.attributes + headMacroOf(kernel) + "__kernel void " + name,
                              request.isForRuntime, request.prologue);
  return {name, definition.parameterNames};
}

std::string ProgramPrinter::text() const {
  std::string text = "#pragma OPENCL FP_CONTRACT OFF";
  text += audience == Audience::People ? " // What CUDA fuses is written as fma.\n" : "\n";
  if (needsFp64()) text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  if (audience == Audience::People &&
      StringRef(helpers.source() + functions).contains("CUPORT_NVIDIA"))
    text += "#if defined(cl_nv_pragma_unroll) && !defined(CUPORT_NVIDIA)\n#define CUPORT_NVIDIA "
            "1\n#endif\n";
  if (audience == Audience::People && StringRef(helpers.source()).contains("CUPORT_EXACT_DIVIDE"))
    text += "#if !defined(CUPORT_EXACT_DIVIDE) && (defined(__x86_64__) || "
            "defined(cl_intel_vec_len_hint))\n#define CUPORT_EXACT_DIVIDE 1\n#endif\n";
  // A reader comes for the kernels.
  const HelperParts helperText =
      constants ? partHelpers(helpers.source(), functions) : HelperParts{helpers.source(), ""};
  for (const std::string &part : {fileStart, constants ? constants->definitions() : "",
                                  types.withVectors(types.definitions()), helperText.before})
    if (!part.empty()) text += "\n" + part;
  return text + types.withVectors(functions) + helperText.after;
}

} // namespace cuport::print
