// Finding devices, and what they and the system are.
#include <algorithm>
#include <cstdio>

#include "api/nvml/session.h"

using namespace sateen::nvml;
using sateen::monitor::Identity;
using sateen::monitor::Inventory;
using sateen::monitor::PciAddress;

namespace {

/// As cudaDriverGetVersion has it.
constexpr int kCudaVersion = 13000;

nvmlReturn_t give_identity(nvmlDevice_t device, std::string Identity::* part, char* text, unsigned length) {
  return entry(device, [&](Monitor& monitor) { give_text(monitor.identity().*part, text, length); });
}

nvmlDevice_t first_with(const Inventory& devices, const std::function<bool(const Identity&)>& matches) {
  const auto found = std::ranges::find_if(devices.all(), matches, &Monitor::identity);
  require(found != devices.all().end(), NVML_ERROR_NOT_FOUND);
  return handle_of(*found);
}

}  // namespace

nvmlReturn_t nvmlSystemGetDriverVersion(char* text, unsigned length) {
  return entry([&](const Inventory& devices) {
    const Identity& first = devices.all().front()->identity();
    give_text(first.kind == "cpu" ? SATEEN_VERSION : first.driver_version, text, length);
  });
}

nvmlReturn_t nvmlSystemGetNVMLVersion(char* text, unsigned length) {
  return entry_without_session([&] { give_text(NVML_API_VERSION_STR "." SATEEN_VERSION, text, length); });
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int* version) {
  if (!version) return NVML_ERROR_INVALID_ARGUMENT;
  *version = kCudaVersion;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion_v2(int* version) { return nvmlSystemGetCudaDriverVersion(version); }

nvmlReturn_t nvmlSystemGetProcessName(unsigned pid, char* text, unsigned length) {
  return entry([&](const Inventory&) {
    const std::string name = sateen::monitor::process_name(pid);
    require(text != nullptr && length > 0);
    require(!name.empty(), NVML_ERROR_NOT_FOUND);
    std::snprintf(text, length, "%s", name.c_str());
  });
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned* count) {
  return entry([&](const Inventory& devices) { need(count) = devices.chosen().size(); });
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t* device) {
  return entry([&](const Inventory& devices) {
    require(device != nullptr && index < devices.chosen().size());
    if (const nvmlReturn_t failure = devices.all()[index]->identity().unreachable) throw Error(failure);
    *device = handle_of(devices.all()[index]);
  });
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char* bus_id, nvmlDevice_t* device) {
  return entry([&](const Inventory& devices) {
    const std::optional<PciAddress> address = PciAddress::parse(&need(bus_id));
    require(address.has_value());
    need(device) = first_with(devices, [&](const Identity& each) { return each.address == address; });
  });
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char* uuid, nvmlDevice_t* device) {
  return entry([&](const Inventory& devices) {
    require(need(uuid) != '\0');
    need(device) = first_with(devices, [&](const Identity& each) { return each.uuid == uuid; });
  });
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned* index) {
  return entry([&](const Inventory& devices) {
    const auto found = std::ranges::find(devices.all(), device, handle_of);
    require(found != devices.all().end());
    need(index) = found - devices.all().begin();
  });
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* text, unsigned length) {
  return give_identity(device, &Identity::name, text, length);
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char* text, unsigned length) {
  return give_identity(device, &Identity::uuid, text, length);
}

nvmlReturn_t nvmlDeviceGetSerial(nvmlDevice_t device, char* text, unsigned length) {
  return give_identity(device, &Identity::serial, text, length);
}

nvmlReturn_t nvmlDeviceGetVbiosVersion(nvmlDevice_t device, char* text, unsigned length) {
  return give_identity(device, &Identity::firmware, text, length);
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t* pci) {
  return entry(device, [&](Monitor& monitor) {
    const Identity& identity = monitor.identity();
    require(identity.address.has_value(), NVML_ERROR_NOT_SUPPORTED);
    const auto [domain, bus, slot] = *identity.address;
    need(pci) = {.domain = domain,
                 .bus = bus,
                 .device = slot,
                 .pciDeviceId = static_cast<unsigned>(identity.pci_id.value_or(NVML_VALUE_NOT_AVAILABLE)),
                 .pciSubSystemId = static_cast<unsigned>(identity.pci_subsystem_id.value_or(NVML_VALUE_NOT_AVAILABLE))};
    std::snprintf(pci->busId, sizeof pci->busId, NVML_DEVICE_PCI_BUS_ID_FMT, domain, bus, slot);
    std::snprintf(pci->busIdLegacy, sizeof pci->busIdLegacy, NVML_DEVICE_PCI_BUS_ID_LEGACY_FMT, domain, bus, slot);
  });
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int* major, int* minor) {
  return entry(device, [&](Monitor& monitor) {
    require(monitor.identity().compute_capability.has_value(), NVML_ERROR_NOT_SUPPORTED);
    std::tie(need(major), need(minor)) = *monitor.identity().compute_capability;
  });
}
