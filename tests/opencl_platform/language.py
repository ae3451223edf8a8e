"""language.py NAME... runs checks of OpenCL C on the platform's first device, against NumPy."""

import itertools
import math
import sys

import numpy as np
import pyopencl as cl
import scipy.special

assert cl.get_platforms()[0].name == "Sateen"
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)
equal = np.testing.assert_array_equal


def build(source, *options):
    return cl.Program(context, source).build(list(options), cache_dir=False).k


def run(kernel, items, group, *arguments, **options):
    """Arrays are passed as buffers, and hold what the kernel left."""
    flags = cl.mem_flags.COPY_HOST_PTR
    passed = [cl.Buffer(context, flags, hostbuf=each) if isinstance(each, np.ndarray) else each for each in arguments]
    kernel(queue, items, group, *passed, **options)
    for array, buffer in zip(arguments, passed, strict=True):
        if isinstance(array, np.ndarray):
            cl.enqueue_copy(queue, array, buffer)
    queue.finish()
    return arguments[0] if arguments else None


def ranges():
    """Offsets, sizes that no group divides, and more groups than a grid can have along y."""
    row = "(get_global_id(2) - 3) * get_global_size(1) + get_global_id(1) - 2"
    place = f"({row}) * get_global_size(0) + get_global_id(0) - 1"
    plain = build(f"kernel void k(global int* x) {{ x[{place}] += get_work_dim(); }}")
    for items in [(1009, 1, 1), (7, 5, 3), (1, 70001, 1)]:
        counts = run(plain, items, None, np.zeros(math.prod(items) + 300, np.int32), global_offset=(1, 2, 3))
        equal(counts, [3] * math.prod(items) + [0] * 300)
    grouped = build("""kernel void k(global ulong* x) {
        x[get_global_id(1)] = get_group_id(1) * get_local_size(1) + get_local_id(1)
            + get_num_groups(1) + get_local_size(7);
    }""")
    equal(run(grouped, (1, 140000), (1, 2), np.zeros(140000, np.uint64)), np.arange(140000) + 70001)


def arguments():
    kernel = build("""
        typedef struct { char a; double b; int2 c; } Record;
        constant int table[] = {5, 6};
        kernel void inner(global double* x, constant int* y) { x[0] += y[1] * table[get_global_id(0)]; }
        kernel void k(global double* x, char c, Record r, float3 v, local char* small,
                      local long4* wide, constant int* y) {
          event_t copied = async_work_group_copy((local int*)wide, (global int*)(x + 1), 2, 0);
          wait_group_events(1, &copied);
          small[0] = c;
          x[0] = small[0] + r.a + r.b + r.c.y + v.z + as_double(wide->x) + ((size_t)wide & 31);
          inner(x, y);
        }""")
    record = np.array((2, 0.5, (0, 30)), np.dtype([("a", "i1"), ("b", "f8"), ("c", "i4", 2)], align=True))
    values = np.int8(-1), record.tobytes(), np.float32([0, 0, 400, 0]).tobytes(), cl.LocalMemory(1), cl.LocalMemory(32)
    assert run(kernel, (1,), None, np.array([0, 5000.0]), *values, np.int32([0, 2000]))[0] == 15431.5


def dialect():
    """No macro says that this is CUDA or NVIDIA's, and a division by zero does not trap."""
    source = """\ufeff#if defined __CUDA_ARCH__ || defined __NVPTX__ || defined __PTX__\r
    #error\r
    #endif\r
    kernel void k(global long4* x, global atomic_uintptr_t* address) {
        x[0] = x[0] / x[1] + x[0] % x[1], x[1] = (long4)1 << (x[1] + 65);
        atomic_fetch_add(address, (ptrdiff_t)-3), atomic_fetch_sub(address, (ptrdiff_t)-10);
    }"""
    x, address = np.int64([[7, 9, -(2**63), 4], [2, 0, -1, 3]]), np.uint64([100])
    run(build(source, "-cl-std=CL3.0"), (1,), None, x, address)
    assert (x[0, 0], x[0, 3], list(x[1]), address[0]) == (4, 2, [8, 2, 1, 16], 107)


def subnormals():
    """They are zero in a kernel that allows it, and in no kernel or code of the host's that runs after that."""
    source, tiny = "kernel void k(global float* x) { x[get_global_id(0)] *= 3; }", np.float32(1e-40)
    flushing, plain = build(source, "-cl-denorms-are-zero"), build(source)
    for items in (1, 5000):
        equal(run(flushing, (items,), None, np.full(items, tiny)).view(np.uint32), 0)
        equal(run(plain, (items,), None, np.full(items, tiny)).view(np.uint32), 3 * tiny.view(np.uint32))
        assert (3 * tiny).view(np.uint32) != 0


def long_options():
    padding = [f"-DUNUSED_{number}={'1' * 100}" for number in range(2000)]
    assert run(build("kernel void k(global int* x) { *x = N; }", *padding, "-DN=5"), (1,), None, np.int32([0])) == 5


def host_memory():
    """The program's own memory need not be aligned for the kernel's vectors."""
    kernel = build("""kernel void k(global float16* x) { x[get_global_id(0) + 1] += x[0] * x[0].sfedcba9876543210; }""")
    room = np.zeros(2000, np.float32)
    for items in (1, 64):
        x = room[(-room.ctypes.data % 128) // 4 + 1 :][: 16 * (items + 1)]
        x[:] = 2
        buffer = cl.Buffer(context, cl.mem_flags.USE_HOST_PTR, hostbuf=x)
        kernel(queue, (items,), (items,), buffer)
        equal(cl.enqueue_map_buffer(queue, buffer, cl.map_flags.READ, 0, x.shape, x.dtype)[0][16:], 6)


def many_images():
    """As many as the device says that a kernel can read."""
    count = context.devices[0].max_read_image_args
    parameters = ", ".join(f"image1d_t i{n}" for n in range(count))
    kernel = build(f"kernel void k(global int* x, {parameters}) {{ *x = read_imagei(i{count - 1}, 0).x; }}")
    images = [new_image("R", "SIGNED_INT32", (1,), np.int32([n])) for n in range(count)]
    assert run(kernel, (1,), None, np.int32([0]), *images) == count - 1


def sub_groups():
    source = """__attribute__((intel_reqd_sub_group_size(SIZE))) kernel void k(global long8* out, global long* in) {
        const long x = in[get_local_linear_id()];
        out[get_local_linear_id()] = (long8)(sub_group_reduce_add(x), sub_group_scan_exclusive_add(x),
            sub_group_scan_inclusive_max((double)x), sub_group_shuffle_xor(x, 1), sub_group_broadcast((int)x, 1),
            sub_group_any(x % 7 == 0), get_sub_group_size(), get_sub_group_id());
    }"""
    for size, group in [(32, (16, 4)), (8, (10, 2)), (16, (50, 1))]:
        count = math.prod(group)
        x = random.integers(-(2**40), 2**40, count)
        got = run(build(source, f"-DSIZE={size}", "-cl-std=CL3.0"), group, group, np.zeros((count, 8), np.int64), x)
        for number, first in enumerate(range(0, count, size)):
            v = x[first : first + size]
            columns = [
                v.sum(),
                v.cumsum() - v,
                np.maximum.accumulate(v),
                v[np.arange(len(v)) ^ 1],
                v.astype(np.int32)[1],
            ]
            columns += [(v % 7 == 0).any(), len(v), number]
            equal(got[first : first + size], np.stack(np.broadcast_arrays(*columns), axis=1))


def atomics():
    kernel = build(
        """kernel void k(global long* wide, global int* narrow, global atomic_float* real) {
        local int count;
        if (get_local_id(0) == 0) count = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_inc(&count), atom_add(wide, 1L << 33), atomic_min(narrow, -(int)get_global_id(0));
        atomic_max((global uint*)narrow + 1, -(uint)get_global_id(0));
        atomic_fetch_xor_explicit((global atomic_int*)narrow + 2, 1 << get_group_id(0),
                                  memory_order_relaxed, memory_scope_device);
        for (float seen = atomic_load(real); !atomic_compare_exchange_weak(real, &seen, seen + 0.5f);) {}
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0) atomic_add(narrow + 3, count);
    }""",
        "-cl-std=CL3.0",
    )
    wide, narrow, real = np.zeros(1, np.int64), np.zeros(4, np.int32), np.zeros(1, np.float32)
    run(kernel, (315,), (63,), wide, narrow, real)
    assert (wide[0], list(narrow), real[0]) == (315 << 33, [-314, -1, 31, 315], 157.5)


def conversions():
    kernel = build("""kernel void k(global int4* out, global float* x, global half* narrow) {
        const float4 v = vload4(0, x);
        out[0] = convert_int4_rtp(v), out[1] = convert_int4_rte(v);
        out[2] = convert_int4(convert_uchar4_sat_rtn(100 * v));
        out[3] = convert_int4_sat(v * (float4)(1e30f, 1e30f, NAN, 1));
        out[4] = shuffle(add_sat((int4)(INT_MAX, 1, 2, 3), (int4)1), (uint4)(3, 2, 1, 0));
        vstore_half_rtz(1.0009765f, 0, narrow), vstore_half_rtp(1.0001f, 1, narrow);
    }""")
    out, narrow, most = np.zeros((5, 4), np.int32), np.zeros(2, np.float16), 2**31 - 1
    run(kernel, (1,), None, out, np.float32([-1.5, 0.5, 1.25, 2.75]), narrow)
    equal(out, [[-1, 1, 2, 3], [-2, 0, 1, 3], [0, 50, 125, 255], [-most - 1, most, 0, 2], [4, 3, 2, most]])
    equal(narrow, [1, 1 + 2**-10])


def maths():
    """Each is within OpenCL's bound, in units in the last place."""
    bounds = {"exp": 3, "log": 3, "sin": 4, "tan": 5, "cbrt": 2, "erfc": 16, "atan": 5, "sqrt": 0.5, "tgamma": 16}
    special = {"erfc": scipy.special.erfc, "tgamma": scipy.special.gamma}
    body = "".join(f"vstore3({name}(vload3(i, x)), i + {n} * 100, y);" for n, name in enumerate(bounds))
    x = random.uniform(0.01, 9, 300).astype(np.float32)
    kernel = build(f"kernel void k(global float* y, global float* x) {{ int i = get_global_id(0); {body} }}")
    for got, (name, bound) in zip(
        run(kernel, (100,), None, np.zeros((9, 300), np.float32), x), bounds.items(), strict=True
    ):
        wanted = (special.get(name) or getattr(np, name))(x.astype(np.float64))
        assert (abs(got - wanted) <= bound * abs(np.spacing(wanted.astype(np.float32)))).all(), name


def printf():
    source = r"""kernel void k() {
        printf("%v4hhx|%.1v2hlf|%5s|%ld%%|%v3hd|%c\n", (uchar4)(1, 2, 3, 255), (float2)(0.5f, -2),
               "ab", 1L << 40, (short3)-3, 'z');
    }"""
    run(build(source), (1,), None)


def texel(image, x, y, mode):
    height, width, _ = image.shape
    if mode == "REPEAT":
        return image[y % height, x % width]
    if mode == "CLAMP" and not (0 <= x < width and 0 <= y < height):
        return np.zeros(4)
    return image[np.clip(y, 0, height - 1), np.clip(x, 0, width - 1)]


def sampled(image, place, mode, is_linear):
    place = abs(place - 2 * np.rint(place / 2)) if mode == "MIRRORED_REPEAT" else place
    u, v = place * image.shape[1::-1] - 0.5 * is_linear
    x, y = math.floor(u), math.floor(v)
    if not is_linear:
        return texel(image, x, y, mode)
    corners = itertools.product([(x, 1 - u + x), (x + 1, u - x)], [(y, 1 - v + y), (y + 1, v - y)])
    return sum(a * b * texel(image, i, j, mode) for (i, a), (j, b) in corners)


def new_image(order, kind, shape, data=None, **options):
    form = cl.ImageFormat(getattr(cl.channel_order, order), getattr(cl.channel_type, kind))
    flags = cl.mem_flags.READ_WRITE | (cl.mem_flags.COPY_HOST_PTR if data is not None else 0)
    return cl.create_image(context, flags, form, shape=shape, hostbuf=data, **options)


def sampling():
    kernel = build("""kernel void k(global float4* out, global float2* at, image2d_t image, sampler_t sampler) {
        out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)]);
    }""")
    pixels = random.integers(0, 256, (3, 5, 4), np.uint8)
    image, places = (
        new_image("BGRA", "UNORM_INT8", (5, 3), pixels),
        random.uniform(-1.5, 2.5, (200, 2)).astype(np.float32),
    )
    for mode, is_linear in itertools.product(["CLAMP", "CLAMP_TO_EDGE", "REPEAT", "MIRRORED_REPEAT"], [False, True]):
        sampler = cl.Sampler(context, True, getattr(cl.addressing_mode, mode), cl.filter_mode.NEAREST + is_linear)
        got = run(kernel, (200,), None, np.zeros((200, 4), np.float32), places, image, sampler)
        wanted = [sampled(pixels[..., [2, 1, 0, 3]] / 255, place, mode, is_linear) for place in places.astype(float)]
        np.testing.assert_allclose(got, wanted, atol=1e-5, err_msg=mode)


def image_formats():
    """A kernel's write and a fill store the same bits, in a 3-D image, and a read gives the colour back."""
    colours = {
        "f": np.float32([0.25, -3, 0.6, 2]),
        "i": np.int32([7, -300, 200, 40000]),
        "ui": np.uint32([7, 300, 200, 70000]),
    }
    cases = [
        ("RGBA", "UNORM_INT8", "f", np.uint8([64, 0, 153, 255]), [64 / 255, 0, 0.6, 1]),
        ("RG", "SNORM_INT16", "f", np.int16([8192, -32768]), [8192 / 32767, -1, 0, 1]),
        ("RA", "HALF_FLOAT", "f", np.float16([0.25, 2]), [0.25, 0, 0, 2]),
        ("LUMINANCE", "FLOAT", "f", np.float32([0.25]), [0.25, 0.25, 0.25, 1]),
        ("BGRA", "SIGNED_INT8", "i", np.int8([127, -128, 7, 127]), [7, -128, 127, 127]),
        ("RGBA", "UNSIGNED_INT16", "ui", np.uint16([7, 300, 200, 65535]), [7, 300, 200, 65535]),
    ]
    source = """kernel void k(global T* colour, read_write image3d_t image) {
        const int4 last = get_image_dim(image) - 1;
        WRITE(image, last, *colour);
        *colour = READ(image, last);
    }"""
    vectors = {"f": "float4", "i": "int4", "ui": "uint4"}
    kernels = {
        s: build(source, "-cl-std=CL3.0", f"-DT={t}", f"-DWRITE=write_image{s}", f"-DREAD=read_image{s}")
        for s, t in vectors.items()
    }
    for order, kind, suffix, stored, read in cases:
        data = np.zeros((3, 4, 5, len(stored)), stored.dtype)
        image, wanted = new_image(order, kind, (5, 4, 3), data), data.copy()
        cl.enqueue_fill_image(queue, image, colours[suffix], (1, 0, 0), (3, 3, 2))
        np.testing.assert_allclose(run(kernels[suffix], (1,), None, colours[suffix].copy(), image), read, rtol=1e-6)
        cl.enqueue_copy(queue, data, image, origin=(0, 0, 0), region=(5, 4, 3))
        wanted[:2, :3, 1:4] = wanted[2, 3, 4] = stored
        equal(data, wanted, err_msg=kind)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        globals()[name]()
