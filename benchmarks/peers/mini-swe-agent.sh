#!/bin/sh
# Runs an installed mini-swe-agent 2 (PyPI) for the benchmark. `mini` must be on the PATH.
# `text` is its mode for models that are weak at tool calls; `tools` is its default.
#   lcode bench --agent 'mini: benchmarks/peers/mini-swe-agent.sh text {task}'
set -eu

case $1 in
  text) config=mini_textbased.yaml class=litellm_textbased ;;
  tools) config=mini.yaml class=litellm ;;
  *) echo "usage: $0 text|tools TASK" >&2; exit 2 ;;
esac

# No first-run questions, no prices, and none of the lists that LiteLLM fetches as it starts.
export MSWEA_GLOBAL_CONFIG_DIR="$BENCH_SCRATCH" MSWEA_CONFIGURED=1 MSWEA_COST_TRACKING=ignore_errors
export LITELLM_LOCAL_MODEL_COST_MAP=True LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS=True LITELLM_LOCAL_BLOG_POSTS=True
export LITELLM_LOCAL_AUTOROUTER_PRESETS=True LITELLM_LOCAL_POLICY_TEMPLATES=True HF_HUB_OFFLINE=1

# A reply may fill half the window, as lcode's may.
exec mini --yolo --exit-immediately --cost-limit 0 --model "openai/$BENCH_MODEL" --model-class "$class" \
  --config "$config" --config "model.model_kwargs.api_base=$OPENAI_BASE_URL" \
  --config "model.model_kwargs.max_tokens=$((BENCH_WINDOW / 2))" --task "$2"
