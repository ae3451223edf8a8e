// Devices, streams, events and pools.
#include "libs/array/devices.h"

#include "bindings/casts.h"
#include "libs/array/failure.h"
#include "libs/array/pool.h"
#include "libs/array/work.h"

namespace sateen::python {
namespace {

/// Python holds a share of a stream, so that the library's own shares never need the interpreter's lock to go.
struct SharedStream {
  std::shared_ptr<Stream> stream;
};

void bind_streams(nb::module_& module) {
  nb::class_<SharedStream>(module, "Stream")
      .def_static(
          "create",
          [](int device, bool is_blocking, int priority) {
            return SharedStream{std::make_shared<Stream>(device, is_blocking, priority)};
          },
          Unlocked())
      .def_static("legacy", [](int device) { return SharedStream{Stream::legacy(device)}; })
      .def_static("current", [](int device) { return SharedStream{Stream::current(device)}; })
      .def_static("leave", &Stream::leave)
      .def("enter", [](const SharedStream& self) { Stream::enter(self.stream); })
      .def_prop_ro("device", [](const SharedStream& self) { return self.stream->device(); })
      .def_prop_ro("handle",
                   [](const SharedStream& self) { return reinterpret_cast<uintptr_t>(self.stream->handle()); })
      .def(
          "is_idle", [](const SharedStream& self) { return self.stream->is_idle(); }, Unlocked())
      .def(
          "wait",
          [](const SharedStream& self) {
            self.stream->note_work(), self.stream->wait(), Memory::drop_finished_owners();
          },
          Unlocked())
      .def(
          "follow", [](const SharedStream& self, const SharedStream& other) { self.stream->follow(*other.stream); },
          Unlocked())
      .def(
          "order_with",
          [](const SharedStream& self, uintptr_t other, bool goes_first) {
            self.stream->order_with(other, goes_first);
          },
          Unlocked());

  nb::class_<Event>(module, "Event")
      .def(nb::init<int, bool>(), Unlocked())
      .def_prop_ro("device", &Event::device)
      .def(
          "record", [](Event& self, const SharedStream& on) { self.record(*on.stream); }, Unlocked())
      .def(
          "hold_back", [](const Event& self, const SharedStream& on) { self.hold_back(*on.stream); }, Unlocked())
      .def("is_done", &Event::is_done, Unlocked())
      .def("wait", &Event::wait, Unlocked())
      .def("milliseconds_since", &Event::milliseconds_since, Unlocked());
}

}  // namespace

void bind_devices(nb::module_& module) {
  nb::class_<Description>(module, "Description")
      .def_ro("name", &Description::name)
      .def_ro("driver", &Description::driver)
      .def_ro("memory_bytes", &Description::memory_bytes)
      .def_ro("dlpack_kind", &Description::dlpack_kind)
      .def_ro("dlpack_number", &Description::dlpack_number)
      .def_ro("shares_host_memory", &Description::shares_host_memory);
  module.def("device_count", [] { return devices().size(); }, Unlocked());
  module.def("describe", &device_at, nb::rv_policy::reference);
  module.def("current_device", &current_ordinal);
  module.def("set_device", [](int device) { device_at(device), ensure(cudaSetDevice(device)); }, Unlocked());
  module.def(
      "wait_for_device", [](int device) { wait_for_device(device), Memory::drop_finished_owners(); }, Unlocked());
  module.def(
      "free_bytes",
      [](int device) {
        const Work work(device);
        size_t free = 0, total = 0;
        ensure(cudaMemGetInfo(&free, &total));
        return free;
      },
      Unlocked());
  bind_streams(module);

  nb::class_<Pool>(module, "Pool", nb::never_destruct())
      .def_static("of", &Pool::of, nb::rv_policy::reference, Unlocked())
      .def("used", &Pool::used, Unlocked())
      .def("reserved", &Pool::reserved, Unlocked())
      .def("limit", &Pool::limit, Unlocked())
      .def("set_limit", &Pool::set_limit, nb::arg().none(), Unlocked())
      .def("release", &Pool::release, Unlocked());
}

}  // namespace sateen::python
