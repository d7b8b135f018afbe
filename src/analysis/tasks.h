// The sharing of units, pairs or windows among the threads.
#ifndef INFOBOUND_ANALYSIS_TASKS_H_
#define INFOBOUND_ANALYSIS_TASKS_H_

#include <cstddef>

#include "support/context.h"

namespace infobound {

inline bool fills_threads(std::size_t tasks, const Context& context) {
  return tasks >= 4 * static_cast<std::size_t>(context.threads());
}

// Runs task(0..n-1). With few tasks, the threads share each one's work instead.
template <typename Task>
void for_each_task(std::size_t n, Context& context, const Task& task) {
  if (fills_threads(n, context)) {
    context.parallel_for(n, [&](std::size_t index, int) { task(index); });
  } else {
    for (std::size_t index = 0; index < n; ++index) task(index);
  }
}

}  // namespace infobound

#endif  // INFOBOUND_ANALYSIS_TASKS_H_
