# `make labs` does every lab as a student would; `make labs LABS='1 4'` does some. docs/labs.md is the teacher's page.

.PHONY: labs

# The labs' programs link with the compiler's own code.
all: $(LIBRARY)

labs: $(MINICC) $(LIBRARY)
	@MINICC=$(abspath $(MINICC)) samples/labs/tools/rehearse $(LABS)
