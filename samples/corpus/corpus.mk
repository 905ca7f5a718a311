# The corpus: real C from Debian packages. The manifests name build/corpus, whatever BUILD is.

CORPUS_SETTINGS := O0 O2 Os separate random wide debian
CORPUS_OPTIONS_separate := -O2 -fno-lto
CORPUS_OPTIONS_random := -flto --policy all=random --verify
CORPUS_OPTIONS_wide := -O3 -march=x86-64-v3 -flto --policy all=random --verify
# What Debian 12's dpkg-buildflags gives every package.
CORPUS_OPTIONS_debian := -g -O2 -ffile-prefix-map=$(CURDIR)=. -fstack-protector-strong -Wformat -Werror=format-security \
                         -Wdate-time -D_FORTIFY_SOURCE=2 -Wl,-z,relro

.PHONY: corpus corpus-test $(CORPUS_SETTINGS:%=corpus-test-%)

corpus:
	@samples/corpus/fetch.sh build/corpus

corpus-test: $(CORPUS_SETTINGS:%=corpus-test-%)

$(CORPUS_SETTINGS:%=corpus-test-%): corpus-test-%: $(MINICC) corpus
	@samples/corpus/check.sh '$(MINICC) $(or $(CORPUS_OPTIONS_$*),-$*)' $(PROGRAMS)

# Whole projects, through their own build systems and tests.
.PHONY: corpus-builds

corpus-builds: $(MINICC) corpus
	@samples/corpus/builds.sh $(MINICC) build/corpus/debs $(PROJECTS)
