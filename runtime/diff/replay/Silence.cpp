#include "runtime/diff/replay/Silence.h"

#include <fcntl.h>
#include <unistd.h>

namespace cuport::diff {

Silence::Silence(std::FILE *stream) : stream(stream), saved(dup(fileno(stream))) {
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  redirectTo(nowhere);
  close(nowhere);
}

Silence::~Silence() {
  redirectTo(saved);
  close(saved);
}

void Silence::redirectTo(int descriptor) const {
  std::fflush(stream);
  dup2(descriptor, fileno(stream));
}

} // namespace cuport::diff
