#!/bin/sh
# The runs that the tables call "not run". They take hours on a CPU, so make them on a GPU.
# Then `make results` brings them into the summaries and the tables.
set -e
run() { gnntext compare "$@" --out "results/$1" --resume; }

for corpus in R8 20NG; do
    run $corpus --models distilbert --seeds 3 --set bfloat16=true
done
run Ohsumed --models bertgcn --controls --seeds 3 --set bfloat16=true
