# `make models` measures labels on the samples and the corpus, and trains every model of ml/models/ on them.
#
# Collecting always starts from `--policy all=hand` and names earlier models by path, so the result does not depend on
# the models that are compiled in. Reports, data sets and the models of each fold stay in $(TRAINING).

TRAINING := $(BUILD)/training
TRAINING_JOBS ?= 2
TRAINING_PROGRAMS ?= $(sort $(wildcard samples/corpus/*.program)) $(filter-out samples/hello.c,$(sort $(wildcard samples/*.c)))
MODELS ?= branch switch schedule regalloc-speed order-speed order-size inline-speed inline-size unroll-speed

# What `minicc train` and `minicc collect` are told for each model, beyond their defaults.
TRAIN_schedule := --learner tree --without hand
TRAIN_regalloc-speed := --learner logistic --plain-weights
TRAIN_order-speed := --learner logistic --choices 2 --features urgency,time_share,loops,loop_depth,in_loops --plain-weights
TRAIN_order-size := --size 16 --depth 3 --choices 8
TRAIN_inline-speed := --learner boosted --size 32 --depth 4 --plain-weights
TRAIN_inline-size := --learner boosted --size 120 --depth 6
TRAIN_unroll-speed := --learner linear --without frequency,depth,expected_trips
COLLECT_order-size := --orders ml/models/size.orders

model_kind = $(firstword $(subst -, ,$*))
model_options = $(if $(filter %-size,$*),-Os) --policy all=hand$(if $(filter-out branch switch,$*),$(PREDICTORS))
PREDICTORS := ,branch=ml/models/branch.model,switch=ml/models/switch.model

.PHONY: models $(MODELS:%=model-%)

# The sub-make keeps the order and does not rebuild minicc between models; the last step compiles them in.
models: $(MINICC) corpus
	@for model in $(MODELS); do $(MAKE) --no-print-directory -o $(MINICC) model-$$model || exit; done
	$(MAKE) --no-print-directory $(MINICC)

$(MODELS:%=model-%): model-%: $(MINICC)
	@mkdir -p $(TRAINING) ml/models
	@$(MINICC) collect $(model_kind) $(TRAINING_PROGRAMS) $(model_options) $(COLLECT_$*) -j $(TRAINING_JOBS) --resume $(TRAINING)/kept \
	    -o $(TRAINING)/$*.csv
	$(MINICC) train $(model_kind) $(TRAINING)/$*.csv $(TRAIN_$*) --fold-models $(TRAINING)/folds -o ml/models/$*.model \
	    > $(TRAINING)/$*.txt
	@grep -E '^(code base|mean|The model)' $(TRAINING)/$*.txt

# `make orders` searches for orders that cover the training functions at -Os, and puts them at the end of size.orders,
# in place of those that it found before. The next `make models` measures them. The knowledge base stays in $(TRAINING).
.PHONY: orders

orders: $(MINICC) corpus
	@mkdir -p $(TRAINING) && rm -f $(TRAINING)/size.knowledge
	$(MINICC) tune order $(TRAINING_PROGRAMS) --policy order=default --cover 12 -j $(TRAINING_JOBS) --knowledge $(TRAINING)/size.knowledge \
	    -o $(TRAINING)/size.orders
	sed -i '/^# Orders for /,$$d' ml/models/size.orders
	cat $(TRAINING)/size.orders >> ml/models/size.orders
