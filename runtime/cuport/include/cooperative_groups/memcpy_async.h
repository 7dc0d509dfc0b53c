/* Copies that a group shares. */
#pragma once

#include "../cooperative_groups.h"
#ifdef __CUDA__
#include "../cuport/groups/copy.h"

namespace cooperative_groups {

template <class Group, class Element, class Size>
CUPORT_DEVICE_FN void memcpy_async(const Group &group, Element *to, const Element *from,
                                   Size bytes) {
  __cuport::copyShare(group.thread_rank(), group.size(), to, from, bytes);
}

template <class Group, class Element, class ToCount, class FromCount>
CUPORT_DEVICE_FN void memcpy_async(const Group &group, Element *to, ToCount toCount,
                                   const Element *from, FromCount fromCount) {
  memcpy_async(group, to, from, min((size_t)toCount, (size_t)fromCount) * sizeof(Element));
}

template <class Group> CUPORT_DEVICE_FN void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> CUPORT_DEVICE_FN void wait_prior(const Group &group) {
  group.sync();
}

} // namespace cooperative_groups
#endif
