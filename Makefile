# For OpenBench (docs/authors/openbench.md): make -j EXE=PATH [EVALFILE=PATH] [TUNE=1]

EXE ?= reedswitch
# OpenBench passes no flags of ours, so a branch for SPSA changes this default to 1.
TUNE ?= 0
CARGO ?= cargo
CARGO_TARGET_DIR ?= target

SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
FEATURES := $(if $(filter 1,$(TUNE)),--features tune)
# The engine is built in its own folder. `abspath` would cut a path at its spaces.
IS_ABSOLUTE := $(filter /% \\%,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE))
NETWORK := $(if $(EVALFILE),$(if $(IS_ABSOLUTE),,$(CURDIR)/)$(EVALFILE))

.PHONY: engine
engine:
	+EVALFILE="$(NETWORK)" $(CARGO) build --release --locked --no-default-features \
		--target-dir "$(CARGO_TARGET_DIR)" $(FEATURES)
	cp -f "$(CARGO_TARGET_DIR)/release/reedswitch$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"
