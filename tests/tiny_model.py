"""Pack SmolLM2-135M-Instruct for llama.cpp, whose own converter needs torch."""

import json
import struct
from pathlib import Path

import gguf
import numpy
from huggingface_hub import hf_hub_download

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def fetch(name):
    return Path(hf_hub_download(REPOSITORY, name))


def write_gguf(target):
    config = json.loads(fetch("config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    for add, key in [
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_rope_freq_base, "rope_theta"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
    ]:
        add(config[key])
    _add_vocabulary(writer)
    _add_weights(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer):
    fetch("tokenizer_config.json")  # Holds the chat template, which SpecialVocab looks for.
    file = fetch("tokenizer.json")
    tokenizer = json.loads(file.read_bytes())
    by_id = {index: token for token, index in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(by_id)
    for token in tokenizer["added_tokens"]:
        kinds[token["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[index] for index in range(len(by_id))])
    writer.add_token_types(kinds)
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(file.parent, load_merges=True).add_to_gguf(writer)


def _add_weights(writer, config):
    content = fetch("model.safetensors").read_bytes()
    (length,) = struct.unpack_from("<Q", content)
    tensors = json.loads(content[8 : 8 + length])
    tensors.pop("__metadata__", None)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    width = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in tensors.items():
        start, end = (8 + length + offset for offset in tensor["data_offsets"])
        packed = numpy.frombuffer(content[start:end], numpy.uint8)
        weights = gguf.dequantize(packed, gguf.GGMLQuantizationType.BF16).reshape(tensor["shape"])
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp wants each head's two rotary halves interleaved.
            rows = numpy.arange(len(weights)).reshape(-1, 2, width // 2).transpose(0, 2, 1)
            weights = weights[rows.ravel()]
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        target = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(target, gguf.quantize(weights, kind), raw_dtype=kind)
