"""Every proof: its recipe, its pins, and its scripts with the errors that they must show."""

from proofs.name_proofs import NamesOnly
from proofs.script_proofs import CompilerBuilds, ErrorOnly, Script, WholeWay


def each(error, names):
    return [error.format(name) for name in names.split()]


NOT_IN_NUMPY = "module 'numpy' has no attribute '{}'"
REMOVED_FROM_NUMPY = "`np.{}` was removed in the NumPy 2.0 release"
NO_KEYWORD = "got an unexpected keyword argument '{}'"
OLD_CMAKE = "Compatibility with CMake < 3.5 has been removed from CMake."
NO_PROVIDERS = "Since ORT 1.9, you are required to explicitly set the providers parameter"
NO_GPU = "Unsupported gpu architecture '{}'"
OLD_HF = "`huggingface-cli` is deprecated and no longer works"

PROOFS = [
    WholeWay("numpy-aliases", "numpy", ["numpy"], [
        Script("aliases.py", each(NOT_IN_NUMPY, "float int object str complex unicode")),
        Script("imported.py", ["cannot import name 'float' from 'numpy'"]),
    ], is_light=True),
    WholeWay("numpy-2", "numpy", ["numpy"], [
        Script("names.py", [
            *each(REMOVED_FROM_NUMPY, "float_ complex_ string_ unicode_ round_ mat"),
            *each(REMOVED_FROM_NUMPY, "Inf Infinity infty PINF NINF NaN alltrue sometrue"),
            *each(NOT_IN_NUMPY, "int0 bool8 NAN product cumproduct trapz"),
        ]),
        Script("from_bytes.py", ["The binary mode of fromstring is removed"]),
        Script("imported.py", ["cannot import name 'Inf' from 'numpy'"]),
    ], is_light=True),
    WholeWay("pillow-10", "pillow", ["pillow"], [
        Script("filters.py", each("'PIL.Image' has no attribute '{}'", "ANTIALIAS LINEAR CUBIC")),
        Script("text_size.py", each("object has no attribute '{}'", "getsize textsize")),
    ], is_light=True),
    WholeWay("onnx-mapping", "onnx", ["onnx"], [
        Script("tables.py", ["module 'onnx' has no attribute 'mapping'"]),
        Script("imported_module.py", ["cannot import name 'mapping' from 'onnx'"]),
        Script("imported_table.py", ["No module named 'onnx.mapping'"]),
    ], is_light=True),
    WholeWay("cmake-4", "cmake", ["cmake"], [
        Script("build.sh", [OLD_CMAKE]),
        Script("build_in_folder.sh", [OLD_CMAKE]),
    ], is_light=True),
    WholeWay("torch-load", "torch", ["torch"], [
        Script("checkpoint.py", ["Weights only load failed"]),
    ]),
    WholeWay("torch-onnx-legacy", "torch", ["torch"], [
        Script("opset.py", [
            "Failed to convert the model to the target version 11 using the ONNX C API",
            "No Adapter From Version $13 for Resize",
        ]),
        # These pins have the same torch, and no onnxscript.
        Script("without_onnxscript.py", ["No module named 'onnxscript'"], pins="rknn"),
        Script("old_runtime.py", ["Unsupported model IR version"], other_pins="onnxruntime-1.16"),
    ]),
    WholeWay("torch-onnx-keywords", "torch", ["torch"], [
        Script("keywords.py", [
            *each(NO_KEYWORD, "example_outputs enable_onnx_checker strip_doc_string"),
            *each(NO_KEYWORD, "_retain_param_name use_external_data_format"),
        ]),
    ]),
    WholeWay("ort-quantize", "onnxruntime", ["onnxruntime"], [
        Script("quantize.py", [
            *each(f"quantize_dynamic() {NO_KEYWORD}", "optimize_model activation_type"),
            *each(f"quantize_static() {NO_KEYWORD}", "optimize_model"),
        ]),
    ]),
    WholeWay("ort-providers", "onnxruntime-1.16", ["onnxruntime"], [
        Script("sessions.py", [NO_PROVIDERS]),
        Script("imported.py", [NO_PROVIDERS]),
    ]),
    WholeWay("litert", "litert", ["ai-edge-litert"], [
        Script("infer.py", ["No module named 'tflite_runtime'"]),
    ]),
    ErrorOnly("litert-torch", "ai-edge-torch", ["ai-edge-torch"], [
        Script("convert.py", [
            "module 'ai_edge_torch' has no attribute 'convert'",
            "'ai-edge-torch' is deprecated and has been renamed to 'litert-torch'",
        ]),
    ]),
    WholeWay("tensorflow-2", "tensorflow", ["tensorflow-cpu"], [
        Script("frozen_graph.py", [
            *each("has no attribute '{}'", "logging reset_default_graph placeholder GPUOptions"),
            *each("has no attribute '{}'", "ConfigProto Session global_variables_initializer"),
            *each("has no attribute '{}'", "get_default_graph convert_variables_to_constants"),
            *each("has no attribute '{}'", "gfile GraphDef from_frozen_graph constants"),
            *each("has no attribute '{}'", "from_session TocoConverter app"),
        ]),
        Script("keras_file.py", ["has no attribute 'from_keras_model_file'"]),
    ]),
    WholeWay("coreml-mlmodel", "coremltools", ["coremltools"], [
        Script("convert.py", ["For an ML Program, extension must be .mlpackage (not .mlmodel)"]),
    ]),
    WholeWay("openvino-2023", "openvino-2023", ["openvino-dev"], [
        Script("convert.sh", [
            *each("unrecognized arguments: --data_type {}", "FP16 half float"),
            "unrecognized arguments: --data_type=FP32",
        ]),
    ]),
    WholeWay("openvino-2026", "openvino-2026", ["openvino"], [
        Script("imported.py", ["No module named 'openvino.runtime'"]),
        Script("attribute.py", ["module 'openvino' has no attribute 'runtime'"]),
    ]),
    WholeWay("openvino-ovc", "openvino-2026", ["openvino"], [
        Script("convert.sh", ["mo: command not found"]),
        Script("bare_compress.sh", ["mo: command not found"], warning="stores FP32"),
        Script("old_flags.sh", ["ovc: error: unrecognized arguments: --input_model"]),
        Script("convert.py", ["No module named 'openvino.tools.mo'"]),
    ]),
    WholeWay("rknn-toolkit2", "rknn", ["rknn-toolkit2"], [
        Script("convert.py", [
            "'reorder_channel' is not support!",
            "'batch_size' is not support!",
            "Invalid quantized_dtype 'asymmetric_quantized-u8'",
            NO_KEYWORD.format("pre_compile"),
        ]),
    ]),
    WholeWay("cuda-13", "nvcc", ["nvidia-cuda-nvcc"], [
        Script("gencode.sh", each(NO_GPU, "compute_53")),
        Script("thor.sh", each(NO_GPU, "sm_101 compute_101")),
        Script("cmake_list.sh", each(NO_GPU, "compute_53")),
        Script("torch_list.sh", each(NO_GPU, "compute_53"), other_pins="torch"),
    ]),
    WholeWay("hf-cli", "huggingface-hub", ["huggingface-hub"], [
        Script("account.sh", [OLD_HF]),
        Script("download.sh", [OLD_HF]),
        Script("old_flags.sh", each("No such option: --{}", "resume-download local-dir-use")),
    ]),
    ErrorOnly("llama-cmake", "llama-cpp-python", ["llama-cpp-python"], [
        Script("configure.sh", ["LLAMA_CUBLAS is deprecated, use GGML_CUDA instead"]),
    ]),
    CompilerBuilds("rknn", "rknn", ["rknn-toolkit2"], [
        Script("convert.py", ["rk3588"]),
    ], target="rk3576"),
    CompilerBuilds("ethos-u", "vela", ["ethos-u-vela"], [
        Script("compile.sh", ["ethos-u55-128"]),
        Script("default_npu.sh", ["ethos-u55-256"]),
    ], target="ethos-u65-256"),
    NamesOnly("trt10", "tensorrt-10.3", ["tensorrt-cu12-bindings"], "tensorrt-8.6", left={
        "Scripts define these in a subclass, for TensorRT to call.": """
            IGpuAllocator.free IOutputAllocator.notify_shape IOutputAllocator.reallocate_output
        """,
        "These are for TensorRT's own check of a plugin or an allocator.": """
            IOutputAllocator.tensorrt_version IPluginCreator.tensorrt_version
        """,
        "Only an algorithm selector gets this object.": """
            IAlgorithmIOInfo.tensor_format
        """,
    }, changed={
        "It still takes an index, but no longer a name.": "ICudaEngine.__getitem__",
    }),
    NamesOnly("trt11", "tensorrt-11.4", ["tensorrt-cu12-bindings"], "tensorrt-10.16", left={
        "TensorRT makes these objects, for a selector or a method that the recipe reports.": """
            IAlgorithm IAlgorithmContext IAlgorithmIOInfo IAlgorithmVariant SubGraphCollection
        """,
        "A preview of release 10.16 alone.": "PreviewFeature.MULTIDEVICE_RUNTIME_10_16",
    }, changed={}),
]  # fmt: skip
