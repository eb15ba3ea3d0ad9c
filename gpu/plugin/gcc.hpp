/* gpu/plugin/gcc.hpp: gcc's own headers, each of which needs those above it. */
#pragma once
#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
// clang-format off
#include <gcc-plugin.h>
#include <plugin-version.h>
#include <tree.h>
#include <memmodel.h>
#include <gimple.h>
#include <tree-pass.h>
#include <context.h>
#include <ssa.h>
#include <cgraph.h>
#include <diagnostic-core.h>
#include <fold-const.h>
#include <stor-layout.h>
#include <attribs.h>
#include <calls.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <gimple-iterator.h>
#include <gimple-walk.h>
#include <gimplify.h>
#include <gimplify-me.h>
#include <tree-cfg.h>
#include <tree-dfa.h>
#include <tree-into-ssa.h>
#include <langhooks.h>
#include <output.h>
// clang-format on
