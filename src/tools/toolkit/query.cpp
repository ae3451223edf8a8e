// Stands in for nvidia-smi and __nvcc_device_query, which builds ask what to compile for. It describes the devices that
// a program would see. Where the machine has NVIDIA's own nvidia-smi, that one answers.
#include <cuda_runtime.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <ranges>
#include <string>
#include <vector>

#include "support/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words split(std::string_view text, char separator) {
  Words parts;
  for (const auto part : std::views::split(text, separator)) parts.emplace_back(part.begin(), part.end());
  return parts;
}

void give_way_to_nvidias(char** arguments) {
  const char* path = std::getenv("PATH");
  for (const fs::path folder : split(path ? path : "", ':')) {
    std::error_code absent;
    const fs::path tool = fs::canonical(folder / "nvidia-smi", absent);
    if (!absent && tool.filename() != "sateen-query") execv(tool.c_str(), arguments);
  }
}

std::vector<cudaDeviceProp> devices() {
  int count = 0;
  if (const cudaError_t error = cudaGetDeviceCount(&count)) throw UserError("{}", cudaGetErrorString(error));
  std::vector<cudaDeviceProp> all(count);
  for (int index = 0; index < count; ++index)
    if (const cudaError_t error = cudaGetDeviceProperties(&all[index], index))
      throw UserError("{}", cudaGetErrorString(error));
  return all;
}

struct Query {
  Words fields;
  std::string device;  ///< Empty for all.
  bool list = false, header = true, units = true;
};

Query read_query(const Words& words) {
  Query query;
  for (size_t at = 0; at < words.size(); ++at) {
    const size_t equals = words[at].find('=');
    const std::string name = words[at].substr(0, equals);
    const auto value = [&] {
      if (equals != std::string::npos) return words[at].substr(equals + 1);
      if (++at == words.size()) throw UserError("the option {} needs a value", name);
      return words[at];
    };
    if (name == "-L" || name == "--list-gpus") {
      query.list = true;
    } else if (name == "--query-gpu") {
      query.fields = split(value(), ',');
    } else if (name == "-i" || name == "--id") {
      query.device = value();
    } else if (name == "--format") {
      const std::string format = value();
      query.header = format.find("noheader") == std::string::npos;
      query.units = format.find("nounits") == std::string::npos;
    } else {
      throw UserError("the option {} is not supported; there are -L, -i, --query-gpu and --format", name);
    }
  }
  return query;
}

std::string answer(const Query& query, const std::string& field, const std::vector<cudaDeviceProp>& all, size_t index) {
  const cudaDeviceProp& device = all[index];
  if (field == "compute_cap") return fmt::format("{}.{}", device.major, device.minor);
  if (field == "name" || field == "gpu_name") return device.name;
  if (field == "index") return std::to_string(index);
  if (field == "count") return std::to_string(all.size());
  if (field == "memory.total") return fmt::format("{}{}", device.totalGlobalMem >> 20, query.units ? " MiB" : "");
  if (field == "driver_version") return "[N/A]";
  throw UserError("the field '{}' is none of compute_cap, name, index, count, memory.total and driver_version", field);
}

std::string report(const Query& query) {
  const std::vector<cudaDeviceProp> all = devices();
  std::string lines;
  for (size_t index = 0; index < all.size(); ++index) {
    if (!query.device.empty() && query.device != std::to_string(index)) continue;
    Words row;
    for (const std::string& field : query.fields) row.push_back(answer(query, field, all, index));
    lines +=
        row.empty() ? fmt::format("GPU {}: {}\n", index, all[index].name) : fmt::format("{}\n", fmt::join(row, ", "));
  }
  if (lines.empty()) throw UserError("there is no device {}", query.device);
  if (query.list || (!query.fields.empty() && !query.header)) return lines;
  if (query.fields.empty()) return "Sateen's stand-in for nvidia-smi    CUDA Version: 13.0\n" + lines;
  return fmt::format("{}\n{}", fmt::join(query.fields, ", "), lines);
}

}  // namespace
}  // namespace sateen

int main(int count, char** arguments) try {
  if (std::filesystem::path(arguments[0]).filename() == "__nvcc_device_query") {
    const cudaDeviceProp first = sateen::devices().at(0);
    fmt::print("{}{}", first.major, first.minor);
    return 0;
  }
  sateen::give_way_to_nvidias(arguments);
  fmt::print("{}", sateen::report(sateen::read_query({arguments + 1, arguments + count})));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s (Sateen's stand-in): %s\n", arguments[0], error.what());
  return 2;
}
