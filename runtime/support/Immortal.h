#pragma once

namespace cuport::runtime {

/// The one object of type T. It is made on first use and never destroyed, because programs call
/// the API from static constructors and destructors.
template <class T> T &immortal() {
  static T *const object = new T;
  return *object;
}

} // namespace cuport::runtime
