/* harness/verdict/rules.h: declares every rule of the table. */
#pragma once
#include "harness/verdict/rule.h"

#define RULE(stage, when, name) ug_rule ug_rule_##name;
#include "harness/verdict/rules.def"
#undef RULE
