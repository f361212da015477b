"""Tiny models with random weights and a token a byte: real for llama.cpp, and made in an instant."""

import gguf
import numpy as np

WIDTH, HEADS, HIDDEN, LAYERS = 64, 2, 128, 4
TEMPLATE = "{% for m in messages %}<s>{{ m.role }}: {{ m.content }}\n{% endfor %}<s>assistant: "


def write_tiny_model(path, hybrid=False, window=0):
    """A hybrid one has a convolution, whose state cannot be rewound, in every other layer.

    With a `window`, the layers attend to only that many tokens.
    """
    random = np.random.default_rng(1)
    writer = gguf.GGUFWriter(path, "lfm2" if hybrid else "gemma3" if window else "llama")
    attends = [not hybrid or layer % 2 == 1 for layer in range(LAYERS)]
    writer.add_context_length(4096)
    writer.add_embedding_length(WIDTH)
    writer.add_block_count(LAYERS)
    writer.add_feed_forward_length(HIDDEN)
    writer.add_head_count(HEADS)
    writer.add_head_count_kv([HEADS * each for each in attends])
    writer.add_layer_norm_rms_eps(1e-5)
    if hybrid:
        writer.add_shortconv_l_cache(3)
    if window:
        writer.add_sliding_window(window)
    # llama.cpp spells a space as "▁", which would otherwise take three tokens.
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁"]
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_scores([0.0] * len(tokens))
    kinds = ["UNKNOWN", *["CONTROL"] * 2, *["BYTE"] * 256, "NORMAL"]
    writer.add_token_types([gguf.TokenType[kind] for kind in kinds])
    writer.add_add_space_prefix(False)
    writer.add_chat_template(TEMPLATE)

    def weights(name, *shape):
        values = random.normal(0, 0.2, shape) if len(shape) > 1 else np.ones(shape)
        if name == "token_embd":
            # Only letters stand out, so that replies are text and do not end by chance.
            values[: 3 + ord("a")] *= 0.01
            values[4 + ord("z") :] *= 0.01
        writer.add_tensor(f"{name}.weight", values.astype(np.float32))

    weights("token_embd", len(tokens), WIDTH)
    weights("token_embd_norm" if hybrid else "output_norm", WIDTH)
    for layer, attention in enumerate(attends):
        shapes = {
            "attn_norm": (WIDTH,),
            "ffn_norm": (WIDTH,),
            "ffn_gate": (HIDDEN, WIDTH),
            "ffn_up": (HIDDEN, WIDTH),
            "ffn_down": (WIDTH, HIDDEN),
        }
        if attention:
            shapes |= {f"attn_{part}": (WIDTH, WIDTH) for part in ("q", "k", "v", "output")}
            shapes |= {
                f"attn_{part}_norm": (WIDTH // HEADS,)
                for part in ("qk" if hybrid or window else "")
            }
            shapes |= {f"post_{part}_norm": (WIDTH,) for part in ("attention", "ffw") if window}
        else:
            shapes |= {
                "shortconv.conv": (WIDTH, 3),
                "shortconv.in_proj": (3 * WIDTH, WIDTH),
                "shortconv.out_proj": (WIDTH, WIDTH),
            }
        for name, shape in shapes.items():
            weights(f"blk.{layer}.{name}", *shape)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
