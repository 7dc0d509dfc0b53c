#include "translator/frontend/Messages.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/raw_ostream.h>

namespace cuport {

void printMessages(const Messages &first, const Messages &second) {
  llvm::StringSet<> shown;
  for (const Message &message : first) {
    shown.insert(message.key);
    llvm::errs() << message.text;
  }
  for (const Message &message : second)
    if (!shown.contains(message.key)) llvm::errs() << message.text;
}

} // namespace cuport
