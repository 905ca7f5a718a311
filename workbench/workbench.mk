# The compiler builds without this folder. It then has only the commands compile, run and opt.

$(BUILD)/driver/main.o $(BUILD)/tidy/driver/main.ok: private ALL_CFLAGS += -DWITH_WORKBENCH
