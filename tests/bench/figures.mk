# `make figures` writes the pages of docs/figures/, and `make figure-NAME` one of them; docs/performance.md lists them.
# With PROGRAMS or FLAGS, as for `make bench`, or with an EXPERIMENT of `make models`, the pages go to $(BUILD)/figures.

# The longest come first, so that `make -j` ends soonest.
TIMED_FIGURES := ablation separate best compile whole numeric lab-stores
EXACT_FIGURES := passes search learners size lab-sizes models cost-model
FIGURES ?= $(if $(PROGRAMS)$(FLAGS)$(EXPERIMENT),$(BUILD)/figures,docs/figures)

.PHONY: figures figures-timed figures-exact $(addprefix figure-,$(TIMED_FIGURES) $(EXACT_FIGURES))

figures: figures-timed figures-exact
figures-timed: $(TIMED_FIGURES:%=figure-%)
figures-exact: $(EXACT_FIGURES:%=figure-%)

$(addprefix figure-,separate best compile whole numeric): $(BENCH)
figure-lab-stores figure-lab-sizes: $(LIBRARY)

$(addprefix figure-,$(TIMED_FIGURES) $(EXACT_FIGURES)): figure-%: $(MINICC) $(if $(PROGRAMS),,corpus)
	@MINICC=$(abspath $(MINICC)) TRAINING=$(TRAINING) JOBS=$(BENCH_JOBS) tests/bench/figures.sh \
	    $(FIGURES)/$(if $(filter $*,$(TIMED_FIGURES)),timed,exact)/$*.md $(if $(PROGRAMS),$(BENCH_PROGRAMS))
