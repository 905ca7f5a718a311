# Compiles the weights of the cost model into minicc.

GENERATED_SOURCES += $(BUILD)/backend/cost/weights.c

$(BUILD)/backend/cost/weights.c: ml/models/cost.csv
	@mkdir -p $(@D)
	@{ echo '#include "backend/cost/cost.h"'; echo 'const CostTerms embedded_weights = {{'; \
	  sed '1d; s/^\([a-z_]*\),\([^,]*\).*/[TERM_\1] = \2,/' $<; echo '}};'; } > $@
