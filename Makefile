# For OpenBench (docs/authors/openbench.md): make -j EXE=PATH [EVALFILE=PATH] [TUNE=1]

EXE ?= reedswitch
# OpenBench passes no flags of ours, so a branch for SPSA changes this default to 1.
TUNE ?= 0
# `release` builds much sooner.
CARGO_PROFILE ?= tournament
CARGO ?= cargo
CARGO_TARGET_DIR ?= target

HOST := $(shell rustc --print host-tuple)
# Only the compiler's own version of this tool reads its profiles. Without it the build is plain.
LLVM_PROFDATA ?= $(shell ls "$$(rustc --print sysroot)/lib/rustlib/$(HOST)"/bin/llvm-profdata* 2>/dev/null)

SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
FEATURES := $(if $(filter 1,$(TUNE)),--features tune)
# The engine is built in its own folder. `abspath` would cut a path at its spaces.
absolute = $(if $(filter /% \\%,$(firstword $1))$(findstring :,$1),,$(CURDIR)/)$1
NETWORK := $(if $(EVALFILE),$(call absolute,$(EVALFILE)))
BUILD := EVALFILE="$(NETWORK)" $(CARGO) build --profile $(CARGO_PROFILE) --locked \
	--no-default-features $(FEATURES)
PROGRAM := "$(EXE:.exe=)$(SUFFIX)"

PROFILING := $(call absolute,$(CARGO_TARGET_DIR))/profiling
PROFILED := "$(PROFILING)/$(HOST)/$(CARGO_PROFILE)/reedswitch$(SUFFIX)"
# `--target` keeps the flag from build scripts, and the encoded form lets its path have spaces.
build_with = CARGO_ENCODED_RUSTFLAGS="$$(printf '%s\037' -Cstrip=symbols $(RUSTFLAGS))$1" \
	$(BUILD) --target $(HOST) --target-dir "$(PROFILING)"

.PHONY: engine plain profiled
engine: $(if $(LLVM_PROFDATA),profiled,plain)

plain:
	+$(BUILD) --target-dir "$(CARGO_TARGET_DIR)"
	cp -f "$(CARGO_TARGET_DIR)/$(CARGO_PROFILE)/reedswitch$(SUFFIX)" $(PROGRAM)

profiled:
	+$(call build_with,-Cprofile-generate)
	LLVM_PROFILE_FILE="$(PROFILING)/bench.profraw" $(PROFILED) bench >/dev/null
	"$(LLVM_PROFDATA)" merge -o "$(PROFILING)/bench.profdata" "$(PROFILING)/bench.profraw"
	+$(call build_with,-Cprofile-use=$(PROFILING)/bench.profdata)
	cp -f $(PROFILED) $(PROGRAM)
