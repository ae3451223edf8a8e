#include "compiler/frontend/device_launch.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "compiler/frontend/image_tables.h"
#include "compiler/passes/reachability.h"
#include "image/device_launch.h"

using namespace llvm;

namespace sateen::frontend {

void prepare_device_launches(Module& module) {
  GlobalVariable* queue = module.getNamedGlobal(image::kLaunchQueueVariable);
  if (!queue) return;
  queue->setInitializer(Constant::getNullValue(queue->getValueType()));
  queue->setExternallyInitialized(true);

  Type* word = Type::getInt64Ty(module.getContext());
  for (Function& function : module) {
    if (!is_kernel(function)) continue;
    Constant* number = ConstantInt::get(word, image::kernel_number(function.getName()));
    function.replaceNonMetadataUsesWith(ConstantExpr::getIntToPtr(number, function.getType()));
  }
  for (Function& function : module) {
    if (!is_kernel(function) || !reachable_from({&function}).contains(queue)) continue;
    new GlobalVariable(module, word, false, GlobalValue::ExternalLinkage, Constant::getNullValue(word),
                       image::launcher_mark(function.getName()), nullptr, GlobalValue::NotThreadLocal,
                       queue->getAddressSpace(), true);
  }
}

}  // namespace sateen::frontend
