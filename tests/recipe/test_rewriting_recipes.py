"""The built-in migrations that rewrite Python, in the shapes that real programs have."""

import pytest
from helpers import check_python

TRT = """import tensorrt as trt
e = trt.Runtime(log).deserialize_cuda_engine(plan)
c = e.create_execution_context()
n = trt.Builder(log).create_network(1)
"""
ADDRESSES = """for index, address in enumerate({}):
    c.set_tensor_address(c.engine.get_tensor_name(index), address)
"""

TRT10 = [
    ["for i in range(e.«num_bindings|num_io_tensors»): e.get_«binding|tensor»_name(i)"],
    ["for b in e: e.get_«binding|tensor»_shape(b), e.get_«binding|tensor»_dtype(e[0])"],
    ["e.get_«binding_shape(0)|tensor_shape(e.get_tensor_name(0))»"],
    ["for i, b in enumerate(e): e.get_«binding_dtype(i)|tensor_dtype(e.get_tensor_name(i))»"],
    ["1 + «e.binding_is_input('a')|(e.get_tensor_mode('a') == trt.TensorIOMode.INPUT)»"],
    ["e.get_«profile_shape(0, 'a')|tensor_profile_shape('a', 0)»[2]"],
    ["c.get_«binding_shape(k)|tensor_shape(c.engine.get_tensor_name(k))»"],
    ["«e.num_bindings // e.num_optimization_profiles|e.num_io_tensors»", "5 warning: profile"],
    [
        f"«|{ADDRESSES.format('list(b.values())')}»"
        "ok = c.execute_async_«v2(list(b.values()), s)|v3(stream_handle=s)»"
    ],
    ["a = n.add_convolution«|_nd»(x); a.stride«|_nd» = a.dilation«|_nd»; n.add_slice(x).stride"],
    ["n.add_pooling«|_nd»(x).window_size«|_nd» = 2"],
    ["trt.«SliceMode.DEFAULT|SampleMode.STRICT_BOUNDS», trt.«Resize|Interpolation»Mode.LINEAR"],
    ["def f(m):\n    for b in m: m.get_«binding|tensor»_shape(b)"],
    ["def f(m, x):\n    m.get_«binding|tensor»_name(0); m.get_binding_dtype(x)", "6 warning"],
    [
        "def f(m='a.engine'):\n    if isinstance(m, str): m = e\n"
        "    for b in m: m.get_«binding|tensor»_dtype(b)\nf()"
    ],
    # A loop says that its object is an engine only where that object is asked for a binding.
    ["for x in wanted: e.get_binding_dtype(x)", "5 unresolved: get_tensor_dtype"],
    ["e.get_binding_shape(e['a'])", "5 unresolved: for a name", "5 unresolved: get_binding_shape"],
    ["def f(m): return m.get_binding_shape(0)", "5 warning"],
    ["def f(m): return m.num_bindings", "5 warning"],
    ["def f(m):\n    m.num_io_tensors, len(m)\n    m['a'], m[0]", "6 unresolved", "7 unresolved"],
    ["def f(m):\n    for i in range(len(m)): m[i], e[i]\n    for x in m: m['a']"],
    ["while c.execute_async_v2(b, s): pass", "5 unresolved: `while`"],
    ["c.execute_async_v2(b, s, event)", "5 unresolved: set_tensor_address"],
    ["if int(trt.__version__.split('.')[0]) < 10: e.num_bindings", "5 warning: older release"],
    ["c.execute_v2(b); trt.NetworkDefinitionCreationFlag.EXPLICIT_BATCH"],
]


@pytest.mark.parametrize("case", TRT10, ids=[case[0] for case in TRT10])
def test_trt10(case):
    code, *messages = case
    check_python(f"{TRT}{code}\n", *messages, recipe="trt10")


NUMPY = "import numpy as np\n"
PILLOW = "from PIL import Image, ImageDraw, ImageFont\n"
TF = "import tensorflow as tf\n"
EXPLICIT_BATCH = "1 << (int)(trt.NetworkDefinitionCreationFlag.EXPLICIT_BATCH)"

OTHERS = [
    ("numpy-aliases", f"{NUMPY}x.astype(«np.|»int).float(), np.float32, np.int_, «np.unicode|str»"),
    ("numpy-aliases", f"{NUMPY}np.float = float", "2 warning: is set here"),
    ("numpy-aliases", f"{NUMPY}np.long", "2 unresolved"),
    ("numpy-2", "from numpy import «Inf|inf», «product|prod»\n«product([Inf])|prod([inf])»"),
    ("numpy-2", f"{NUMPY}import itertools\nitertools.product(«np.NINF|(-np.inf)» ** 2)"),
    ("numpy-2", f"{NUMPY}np.«fromstring(b'a', 'B')|frombuffer(b'a', 'B').copy()»"),
    ("numpy-2", f"{NUMPY}np.fromstring(s, sep=' '), np.fromstring(s, int, -1, ' ')"),
    ("numpy-2", f"{NUMPY}getattr(np, 'trapezoid', None) or np.trapz", "2 warning: older release"),
    ("numpy-2", f"{NUMPY}np.fromstring('abc', dtype='B')", "2 unresolved: takes no str"),
    ("pillow-10", f"{PILLOW}f = ImageFont.load_default()\nf.«getsize(t)|getbbox(t)[2:]»[0]"),
    ("pillow-10", f"{PILLOW}def f(d): d.«textsize(t, f)|textbbox((0, 0), t, f)[2:]»; d.text(p, t)"),
    ("pillow-10", f"{PILLOW}from os import path\npath.getsize(p), cv2.LINEAR"),
    ("pillow-10", f"{PILLOW}ImageFont.load(p).getsize(t, stroke_width=1)", "2 unresolved: stroke"),
    ("pillow-10", f"{PILLOW}def f(font): font.getsize(t)", "2 warning"),
    (
        "onnx-mapping",
        "import onnx\nonnx.«mapping.NP_TYPE_TO_TENSOR_TYPE[d]|helper.np_dtype_to_tensor_dtype(d)»",
    ),
    (
        "onnx-mapping",
        "«import onnx.mapping\nfrom onnx.mapping import NP_TYPE_TO_TENSOR_TYPE as T\n"
        "onnx.mapping.NP_TYPE_TO_TENSOR_TYPE[d], T[d]|from onnx import helper\n"
        "helper.np_dtype_to_tensor_dtype(d), helper.np_dtype_to_tensor_dtype(d)»",
    ),
    ("onnx-mapping", "import onnx\nonnx.mapping.TENSOR_TYPE_TO_NP_TYPE.get(t)", "2 unresolved"),
    ("tensorflow-2", f"{TF}tf.«|compat.v1.»gfile.GFile, tf.io.gfile, tf.compat.v1.GraphDef"),
    ("tensorflow-2", "from tensorflow«|.compat.v1» import gfile\ngfile.GFile(p)"),
    ("tensorflow-2", "import tensorflow.compat.v1 as tf\ntf.Session()"),
    ("tensorflow-2", f"{TF}tf = tf.compat.v1\ntf.GraphDef()"),
    ("tensorflow-2", f"{TF}tf.«|compat.v1.»Session()", "2 warning: eager"),
    ("tensorflow-2", f"{TF}tf.lite.TocoConverter.from_keras_model_file(p)", "2 unresolved"),
    ("tensorflow-2", f"{TF}tf.lite.TFLiteConverter.from_keras_model_file(p, a=1)", "2 unresolved"),
    ("trt11", f"import tensorrt as trt\nflags = «{EXPLICIT_BATCH}|0»"),
    ("trt11", "import tensorrt as trt\nc.set_flag(trt.BuilderFlag.FP16)", "2 unresolved: autocast"),
    (
        "openvino-ovc",
        "import openvino as ov\n«from openvino.tools import mo\n|»"
        "«mo|ov».convert_model(p, input«_shape|»=[1, 3])",
    ),
    (
        "openvino-ovc",
        "import openvino as ov\nov.tools.mo.convert_model(p, input_shape=[1], layout='NC')",
        "2 unresolved",
    ),
    ("openvino-ovc", "import openvino as ov\nov.tools.mo.convert_model(p, **more)", "2 unresolved"),
]


@pytest.mark.parametrize("case", OTHERS, ids=[case[1] for case in OTHERS])
def test_other_migrations(case):
    recipe, code, *messages = case
    check_python(f"{code}\n", *messages, recipe=recipe)
