#include "compiler/cpu/simd/interleaved.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/cpu/simd/address.h"
#include "compiler/cpu/simd/likely_stride.h"
#include "compiler/cpu/simd/memory_access.h"
#include "compiler/cpu/simd/private_memory.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

constexpr int64_t kMaxMembers = 8, kMaxScatteredBytes = 16;
/// Lanes::for_each_lane uses those before it.
constexpr unsigned kBuffer = 2;

/// Addresses with one key are a known distance apart. That holds even if the index wraps: see Shape::wraps.
using Key = std::tuple<Value*, Value*, int64_t, int64_t>;  // Base, index, scale, and the size of an element.
using Accesses = SmallVector<std::pair<int64_t, Instruction*>>;

int64_t element_size(const Instruction* access) {
  return static_cast<int64_t>(access->getDataLayout().getTypeStoreSize(getLoadStoreType(access)));
}

std::optional<std::pair<Key, int64_t>> locate(Instruction& access, const Lanes& lanes) {
  using namespace PatternMatch;
  Value* pointer = getLoadStorePointerOperand(&access);
  if (!pointer || is_communication(access) || !moves_an_element(access) || getLoadStoreType(&access)->isPointerTy())
    return std::nullopt;
  const int64_t size = element_size(&access);
  if (const auto stride = likely_stride(pointer, lanes.divergence); stride && std::abs(*stride) < 2 * size)
    return std::nullopt;

  APInt offset(64, 0);
  pointer = pointer->stripAndAccumulateConstantOffsets(access.getDataLayout(), offset, true);
  SmallMapVector<Value*, APInt, 4> terms;
  auto* step = dyn_cast<GetElementPtrInst>(pointer);
  APInt inner(64, 0);
  if (!step || !step->collectOffset(access.getDataLayout(), 64, terms, inner) || terms.size() != 1)
    return {{{pointer, nullptr, 0, size}, offset.getSExtValue()}};
  auto [index, scale] = terms.front();
  if (isa<ZExtInst, SExtInst>(index) && !lanes.gangs.launch.wide_memory &&
      cast<CastInst>(index)->getSrcTy()->isIntegerTy(32))
    index = cast<CastInst>(index)->getOperand(0);
  Value* rest = nullptr;
  if (const APInt* addend = nullptr; match(index, m_Add(m_Value(rest), m_APInt(addend)))) {
    index = rest;
    offset += addend->sext(64) * scale;
  }
  return {{{step->getPointerOperand(), index, scale.getSExtValue(), size}, (offset + inner).getSExtValue()}};
}

/// From registers as they lie in memory to one for each member, or back.
SmallVector<Value*> transpose(Lanes& lanes, SmallVector<Value*> registers, bool to_memory) {
  IRBuilder<>& builder = lanes.builder;
  const unsigned count = registers.size(), length = cast<FixedVectorType>(registers[0]->getType())->getNumElements();
  const SmallVector<int, 16> woven = createInterleaveMask(length, isPowerOf2_32(count) ? 2 : count);
  if (!isPowerOf2_32(count)) {
    Value* all = lanes.concatenate(registers);
    for (size_t i = 0; i < count; ++i)
      registers[i] = to_memory ? builder.CreateShuffleVector(all, ArrayRef(woven).slice(i * length, length))
                               : builder.CreateShuffleVector(all, createStrideMask(i, count, length));
    return registers;
  }
  // Stages of two-register shuffles, which every vector unit does well.
  for (unsigned stage = 1; stage < count; stage *= 2) {
    const SmallVector<Value*> in = registers;
    for (size_t pair = 0; pair < count / 2; ++pair) {
      for (const size_t half : {0, 1}) {
        if (to_memory)
          registers[2 * pair + half] =
              builder.CreateShuffleVector(in[pair], in[pair + count / 2], ArrayRef(woven).slice(half * length, length));
        else
          registers[pair + half * count / 2] =
              builder.CreateShuffleVector(in[2 * pair], in[2 * pair + 1], createStrideMask(half, 2, length));
      }
    }
  }
  return registers;
}

}  // namespace

// A group's loads all happen at its first, and its stores at its last, so whatever might overlap them ends a group.
InterleavedAccesses::InterleavedAccesses(Lanes& lanes, BasicBlock& block, Mask mask) : lanes_(lanes), mask_(mask) {
  MapVector<Key, Accesses> loads, stores;
  const auto close = [&](MapVector<Key, Accesses>& open, function_ref<bool(const Key&, const Accesses&)> stays) {
    open.remove_if([&](auto& entry) {
      if (stays(entry.first, entry.second)) return false;
      sort(entry.second, less_first());
      add_groups(entry.second);
      return true;
    });
  };
  for (Instruction& instruction : block) {
    if (!instruction.mayReadOrWriteMemory() && !instruction.isTerminator()) continue;
    const auto found = locate(instruction, lanes);
    const auto covers = [&](const Accesses& accesses) {
      return is_contained(make_first_range(accesses), found->second);
    };
    const auto is_sibling = [&](const Key& key) { return found && key == found->first; };
    close(loads, [&](const Key& key, const Accesses& accesses) {
      // A load that joined later would run before this store, and before those that are put off until it.
      if (instruction.mayWriteToMemory() || instruction.isTerminator())
        return is_sibling(key) && covers(accesses) && all_of(stores.lookup(key), [&](const auto& delayed) {
                 return is_contained(make_first_range(accesses), delayed.first);
               });
      return !is_sibling(key) || !covers(accesses);  // A second load of a member may follow a store to it.
    });
    close(stores, [&](const Key& key, const Accesses& accesses) {
      return is_sibling(key) && !covers(accesses) && (found->second - accesses[0].first) % std::get<3>(key) == 0;
    });
    if (found) (isa<LoadInst>(instruction) ? loads : stores)[found->first].emplace_back(found->second, &instruction);
  }
}

void InterleavedAccesses::add_groups(ArrayRef<std::pair<int64_t, Instruction*>> accesses) {
  while (!accesses.empty()) {
    Instruction* first = accesses[0].second;
    const int64_t size = element_size(first), stride = lanes_.shape(getLoadStorePointerOperand(first)).stride;
    int64_t run = 1;
    while (std::cmp_less(run, accesses.size()) && accesses[run].first == accesses[0].first + run * size) ++run;
    const int64_t step = stride > 0 && stride % size == 0 ? stride / size : INT64_MAX;
    const bool is_whole =
        !mask_ && step <= std::min(run, kMaxMembers) && all_of(accesses.take_front(step), [&](const auto& access) {
          return lanes_.shape(getLoadStorePointerOperand(access.second)).stride == stride;
        });
    const bool loads_densely =
        isa<LoadInst>(first) && step <= kMaxDenseStep && (!mask_ || first->hasMetadata(kOwnedAccess));
    const int64_t count = is_whole ? step : loads_densely ? 1 : std::min({run, kMaxScatteredBytes / size, kMaxMembers});
    const auto members = to_vector(make_second_range(accesses.take_front(count)));
    accesses = accesses.drop_front(count);
    if (count == 1) continue;
    Group& group = groups_.emplace_back(Group{.members = members, .place = first, .is_scattered = !is_whole});
    for (Instruction* member : group.members) {
      group_of_[member] = &group;
      if (member->comesBefore(group.place) == isa<LoadInst>(member)) group.place = member;
    }
  }
}

bool InterleavedAccesses::emit(Instruction& instruction) {
  Group* group = group_of_.lookup(&instruction);
  if (!group) return false;
  lanes_.report.add(instruction, Remark::kTransposed);
  if (group->place != &instruction) return true;
  lanes_.builder.SetCurrentDebugLocation(instruction.getDebugLoc());
  const unsigned chunk =
      std::min<unsigned>(lanes_.gangs.segment, lanes_.target.vector_bits() / 8 / element_size(&instruction));
  isa<LoadInst>(instruction) ? load(*group, chunk) : store(*group, chunk);
  return true;
}

/// Each lane's members as one vector, padded, in the order of the lanes.
Value* InterleavedAccesses::gather(const Group& group) {
  IRBuilder<>& builder = lanes_.builder;
  const int64_t size = element_size(group.place), own = find(group.members, group.place) - group.members.begin();
  const ScatteredAddress address(lanes_, getLoadStorePointerOperand(group.place),
                                 group.place->hasMetadata(kOwnedAccess), mask_);
  const unsigned count = group.members.size();
  SmallVector<Value*> pieces;
  address.for_each_pointer(lanes_, mask_, [&](uint64_t, Value* pointer) {
    Value* piece = builder.CreateAlignedLoad(FixedVectorType::get(group.place->getType(), count),
                                             builder.CreatePtrAdd(pointer, builder.getInt64(-own * size)), Align(1));
    pieces.push_back(builder.CreateShuffleVector(piece, createSequentialMask(0, count, group.size() - count)));
  });
  return lanes_.concatenate(pieces);
}

void InterleavedAccesses::scatter_buffer(const Group& group) {
  IRBuilder<>& builder = lanes_.builder;
  const int64_t size = element_size(group.place), own = find(group.members, group.place) - group.members.begin();
  Type* type = FixedVectorType::get(builder.getIntNTy(8 * size), group.members.size());
  Type* padded = ArrayType::get(builder.getInt8Ty(), size * group.size());
  const ScatteredAddress address(lanes_, getLoadStorePointerOperand(group.place),
                                 group.place->hasMetadata(kOwnedAccess), mask_);
  const auto copy = [&](ArrayRef<Value*> part) {
    Value* piece = builder.CreateAlignedLoad(
        type, builder.CreateInBoundsGEP(padded, lanes_.buffer(kBuffer), lanes_.running_lane()), Align(1));
    return builder.CreateAlignedStore(
        piece, builder.CreatePtrAdd(address.resolve(part[0]), builder.getInt64(-own * size)), Align(1));
  };
  lanes_.for_each_lane(mask_, {address.parts()}, {address.part_type()}, nullptr, copy, kLaneUnroll);
}

SmallVector<Value*> InterleavedAccesses::addresses(const Group& group, unsigned chunk) {
  const int64_t size = element_size(group.place), own = find(group.members, group.place) - group.members.begin();
  const auto elements = static_cast<int64_t>(group.size() * lanes_.gangs.segment);
  SmallVector<Value*> result;
  for (unsigned segment = 0; segment < lanes_.gangs.segments(); ++segment) {
    Value* start =
        group.is_scattered ? lanes_.buffer(kBuffer) : lanes_.scalar(getLoadStorePointerOperand(group.place), segment);
    const int64_t first = group.is_scattered ? segment * elements : -own;
    for (int64_t element = 0; element < elements; element += chunk)
      result.push_back(lanes_.builder.CreatePtrAdd(start, lanes_.builder.getInt64((first + element) * size)));
  }
  return result;
}

void InterleavedAccesses::load(Group& group, unsigned chunk) {
  IRBuilder<>& builder = lanes_.builder;
  Type* type = FixedVectorType::get(group.place->getType(), chunk);
  if (group.is_scattered) {
    Value* all = gather(group);
    for (unsigned first = 0; first < group.size() * lanes_.gangs.width; first += chunk)
      group.registers.push_back(lanes_.slice(all, first, chunk));
  } else {
    for (Value* address : addresses(group, chunk))
      group.registers.push_back(builder.CreateAlignedLoad(type, address, Align(1)));
  }
  std::vector<SmallVector<Value*>> pieces(group.size());
  for (size_t first = 0; first < group.registers.size(); first += pieces.size())
    for (auto [own, piece] :
         zip(pieces, transpose(lanes_, to_vector(ArrayRef(group.registers).slice(first, pieces.size())), false)))
      own.push_back(piece);
  for (auto [member, own] : zip(group.members, pieces))
    lanes_.define(member,
                  {.vector = builder.CreateBitCast(lanes_.concatenate(own), lanes_.wide_type(member->getType()))});
}

void InterleavedAccesses::store(const Group& group, unsigned chunk) {
  IRBuilder<>& builder = lanes_.builder;
  const auto values = map_to_vector(group.members, [](Instruction* member) { return member->getOperand(0); });
  const Group* source = group_of_.lookup(values[0]);
  SmallVector<Value*> registers;
  if (source && equal(source->members, values) && source->size() == group.size()) {
    registers = source->registers;
  } else {
    Type* type = lanes_.wide_type(values[0]->getType());
    auto vectors =
        map_to_vector(values, [&](Value* value) { return builder.CreateBitCast(lanes_.vector(value), type); });
    vectors.resize(group.size(), PoisonValue::get(type));
    for (unsigned first = 0; first < lanes_.gangs.width; first += chunk)
      append_range(
          registers,
          transpose(lanes_,
                    to_vector<6>(map_range(vectors, [&](Value* vector) { return lanes_.slice(vector, first, chunk); })),
                    true));
  }
  for (auto [value, address] : zip_equal(registers, addresses(group, chunk)))
    builder.CreateAlignedStore(value, address, Align(1));
  if (group.is_scattered) scatter_buffer(group);
}

}  // namespace sateen::cpu
