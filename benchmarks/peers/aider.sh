#!/bin/sh
# Runs an installed aider (PyPI: aider-chat) on a one-folder Python or JavaScript task. `aider` must be on the PATH.
# It gets the source to edit and the tests to read, edits by whole files, and runs the tests after each edit.
#   lcode bench --agent 'aider: benchmarks/peers/aider.sh {task}'
set -eu
task=$1
set --
for file in *.py *.js; do
  [ -f "$file" ] || continue
  case $file in
    test_*.py) check='python3 -B -m unittest'; set -- "$@" --read "$file" ;;
    *.test.js) check='node --test'; set -- "$@" --read "$file" ;;
    *) set -- "$@" --file "$file" ;;
  esac
done

# With the model's figures at hand, neither aider nor LiteLLM looks them up.
export HOME="$BENCH_SCRATCH" LITELLM_LOCAL_MODEL_COST_MAP=True HF_HUB_OFFLINE=1 OPENAI_API_BASE="$OPENAI_BASE_URL"
printf '{"openai/%s": {"max_input_tokens": %s, "litellm_provider": "openai", "mode": "chat"}}' \
  "$BENCH_MODEL" "$BENCH_WINDOW" > "$HOME/models.json"

exec aider --model "openai/$BENCH_MODEL" --model-metadata-file "$HOME/models.json" --edit-format whole \
  --test-cmd "$check" --auto-test --yes-always --no-git --no-pretty --no-suggest-shell-commands --no-detect-urls \
  --no-analytics --no-check-update --no-show-release-notes --no-show-model-warnings "$@" --message "$task"
