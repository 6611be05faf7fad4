# The source is the checkout that holds this external tree.
SIMI_SITE = $(realpath $(BR2_EXTERNAL_SIMI_PATH)/../..)
SIMI_SITE_METHOD = local
SIMI_VERSION := $(shell sed -n "s/^  version: '\(.*\)',$$/\1/p" $(SIMI_SITE)/meson.build)

# Only what the shell is built from is copied. The checkout may also hold output folders, and this build's own
# would be copied into itself.
SIMI_OVERRIDE_SRCDIR_RSYNC_EXCLUSIONS = \
	$(patsubst $(SIMI_SITE)/%,--exclude /%,$(filter $(SIMI_SITE)/%,$(realpath $(BASE_DIR)))) \
	$(addprefix --include /,meson.build meson_options.txt shell tools) --exclude '/*'

SIMI_CONF_OPTS = \
	--bindir=/bin \
	-Dlab=false \
	-Dtests=false \
	-Dinteractive=$(if $(BR2_PACKAGE_SIMI_INTERACTIVE),true,false) \
	-Drecorder=$(if $(BR2_PACKAGE_SIMI_RECORDER),true,false) \
	-Dutilities=$(if $(BR2_PACKAGE_SIMI_UTILITIES),true,false)

define SIMI_ADD_TO_SHELLS
	grep -qsx /bin/simi $(TARGET_DIR)/etc/shells || echo /bin/simi >>$(TARGET_DIR)/etc/shells
endef
SIMI_TARGET_FINALIZE_HOOKS += SIMI_ADD_TO_SHELLS

# The hooks of an external tree run after the one with which Buildroot sets its own choice of /bin/sh.
ifeq ($(BR2_PACKAGE_SIMI_BIN_SH),y)
define SIMI_SET_BIN_SH
	ln -sf simi $(TARGET_DIR)/bin/sh
	grep -qsx /bin/sh $(TARGET_DIR)/etc/shells || echo /bin/sh >>$(TARGET_DIR)/etc/shells
endef
SIMI_TARGET_FINALIZE_HOOKS += SIMI_SET_BIN_SH
endif

$(eval $(meson-package))
