"""Runs a network whose shapes never change, in the quickest way that its device has."""

import copy
import io
import os
import warnings
from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor, nn

from sava_ros.heap import keep_freed_memory
from sava_ros.model.devices import has_bfloat16
from sava_ros.model.packing import pack_matrices

Runtime = Callable[[Sequence[Tensor]], Tensor]
Network = Callable[..., Tensor]
# In a larger network the arithmetic outweighs torch's cost for each call, and bfloat16 pays.
MOST_ONNX_PARAMETERS = 15e6
WARM_UP_CALLS = 3


def quickest_runtime(network: nn.Module, example: Sequence[Tensor], repeated: str) -> Runtime:
    """It has the weights as they are now. `repeated` names the submodule that is worth compiling."""
    device = example[0].device
    if device.type == "cpu" and sum(p.numel() for p in network.parameters()) < MOST_ONNX_PARAMETERS:
        return onnx_runtime(network, example)
    network = copy.deepcopy(network)
    precision = halve(network, device)
    pack_matrices(network.modules())
    return torch_runtime(precision(network.forward), example, [network.get_submodule(repeated)])


def halve(network: nn.Module, device: torch.device) -> torch.autocast:
    """Round its matrices to bfloat16 for good, where that is quicker. It must then run under what comes back."""
    for layer in network.modules():
        if has_bfloat16(device) and isinstance(layer, nn.Linear):
            layer.bfloat16()
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device), cache_enabled=False)


def eager_runtime(network: Network) -> Runtime:
    return torch.no_grad()(lambda inputs: network(*inputs))


def torch_runtime(network: Network, example: Sequence[Tensor], repeated: Iterable[nn.Module]) -> Runtime:
    if example[0].device.type != "cuda":
        keep_freed_memory()
        return eager_runtime(network)
    # Modules of one kind share their compiled code, so this takes a fraction of compiling the whole.
    for module in repeated:
        module.compile(fullgraph=True, dynamic=False)
    return cuda_graph_runtime(network, example)


@torch.no_grad()
def cuda_graph_runtime(network: Network, example: Sequence[Tensor]) -> Runtime:
    """One launch in place of thousands. An input that is the last call's very tensor is not copied again."""
    slots, held = [tensor.clone() for tensor in example], list(example)
    graph, aside = torch.cuda.CUDAGraph(), torch.cuda.Stream(example[0].device)
    torch.cuda.synchronize(example[0].device)
    with torch.cuda.stream(aside):
        for _ in range(WARM_UP_CALLS):
            network(*slots)
    with torch.cuda.graph(graph, stream=aside):
        result = network(*slots)

    def run(inputs: Sequence[Tensor]) -> Tensor:
        for slot, last, given in zip(slots, held, inputs, strict=True):
            if given is not last:
                slot.copy_(given)
        held[:] = inputs
        graph.replay()
        return result.clone()

    run.network = network  # type: ignore[attr-defined]  # the graph reads its weights, and does not keep them alive
    return run


def onnx_runtime(network: nn.Module, example: Sequence[Tensor]) -> Runtime:
    """One call that lets go of the GIL, in place of hundreds."""
    # Unless this is set before it loads, ONNX Runtime reports to its makers.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    graph, names = io.BytesIO(), [f"input{number}" for number in range(len(example))]
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        # Tracing takes a second, where torch.export takes ten.
        torch.onnx.export(network, tuple(example), graph, input_names=names, dynamo=False)  # type: ignore[arg-type]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(graph.getvalue(), options, ["CPUExecutionProvider"])
    used = {given.name: names.index(given.name) for given in session.get_inputs()}

    def run(inputs: Sequence[Tensor]) -> Tensor:
        return torch.from_numpy(session.run(None, {name: inputs[place].numpy() for name, place in used.items()})[0])

    return run
