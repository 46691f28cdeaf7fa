"""Writes a small embedding model for English and Chinese as a GGUF file, for the tests to serve with llama.cpp.

llama.cpp's own converter needs PyTorch, which takes longer to install than the tests take to run.
"""
import base64
import json
import os
import sys
from pathlib import Path

import gguf
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def read_json(name):
    return json.loads(Path(hf_hub_download(MODEL, name)).read_bytes())


def add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)


def add_tokenizer(writer, tokenizer):
    pieces, scores = zip(*tokenizer["model"]["vocab"])
    types = [gguf.TokenType.NORMAL] * len(pieces)
    for special in tokenizer["added_tokens"]:
        types[special["id"]] = gguf.TokenType.CONTROL
    types[pieces.index("<unk>")] = gguf.TokenType.UNKNOWN
    writer.add_tokenizer_model("t5")  # llama.cpp's name for Unigram.
    writer.add_token_list(pieces)
    writer.add_token_scores(scores)
    writer.add_token_types(types)
    writer.add_precompiled_charsmap(base64.b64decode(tokenizer["normalizer"]["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(pieces.index("<s>"))
    writer.add_eos_token_id(pieces.index("</s>"))
    writer.add_pad_token_id(pieces.index("<pad>"))
    writer.add_unk_token_id(pieces.index("<unk>"))
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def add_weights(writer, layers, tokens):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, layers)
    for original, values in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        if original.startswith(("pooler.", "embeddings.position_ids")):
            continue
        name = names.get_name(original, try_suffixes=(".weight", ".bias"))
        if name == "token_embd.weight":
            writer.add_tensor(name, values[:tokens].astype("float16"))  # The rows after them are padding.
        elif name.startswith("blk.") and values.ndim == 2:
            bytewise = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(name, gguf.quantize(values, bytewise), raw_dtype=bytewise)
        else:
            writer.add_tensor(name, values)


def main(path):
    config = read_json("config.json")
    tokenizer = read_json("tokenizer.json")
    writer = gguf.GGUFWriter(path + ".part", "bert")
    add_shape(writer, config)
    add_tokenizer(writer, tokenizer)
    add_weights(writer, config["num_hidden_layers"], len(tokenizer["model"]["vocab"]))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    os.replace(path + ".part", path)


main(sys.argv[1])
