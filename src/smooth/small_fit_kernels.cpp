#include "smooth/small_fit_kernels.h"

#include <new>

#define INFOBOUND_KERNEL_BODY "smooth/small_fit_kernels_body.h"
#include "support/each_vector_path.h"

namespace infobound {

SmallFitKernel small_fit_kernel(VectorPath path) {
  return INFOBOUND_ON_PATH(path, fit_scales);
}

}  // namespace infobound
