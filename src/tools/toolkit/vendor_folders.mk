# GNU make reads this before a project's Makefile, since `sateen env` names it in MAKEFILES. It puts Sateen's toolkit in
# place of /usr/local/cuda and /opt/rocm, with or without a version, in every variable that the project sets.
#
# That must wait until the Makefile has been read, which is when make expands GPATH. The expansion is empty.
.sateen.toolkit := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))..)

# The first vendor's folder in a text, versioned ones first. The word "@" marks where the name $2 stood.
.sateen.words = $(subst /, ,$(subst :, ,$(subst ", ,$(subst ', ,$(subst $(.sateen.comma), ,$1)))))
.sateen.comma := ,
.sateen.named = $(patsubst @%,$2%,$(filter @ @-%,$(call .sateen.words,$(subst $2, @,$(subst @,,$1)))))
.sateen.found = $(lastword $(sort $(call .sateen.named,$1,/usr/local/cuda) $(call .sateen.named,$1,/opt/rocm)))
.sateen.mended = $(if $(call .sateen.found,$1),$(call .sateen.mended,$(subst $(call .sateen.found,$1),@sateen,$1)),$1)
.sateen.text = $(subst @sateen,$(.sateen.toolkit),$(call .sateen.mended,$(value $1)))

define .sateen.newline


endef
.sateen.recursive = override define $1$(.sateen.newline)$(call .sateen.text,$1)$(.sateen.newline)endef
.sateen.simple = override $1 := $$(call .sateen.text,$1)
.sateen.mend = $(if $(call .sateen.found,$(value $1)),$(eval $(call .sateen.$(flavor $1),$1)))

GPATH = $(strip $(foreach .sateen.name,$(filter-out .% GPATH MAKEFILE_LIST CURDIR,$(.VARIABLES)),\
  $(if $(filter file override,$(origin $(.sateen.name))),$(call .sateen.mend,$(.sateen.name)))))
