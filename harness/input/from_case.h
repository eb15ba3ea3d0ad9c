/* harness/input/from_case.h: the subject that a case file describes. */
#pragma once
#include "harness/case/case.h"
#include "harness/input/subject.h"

struct ug_subject ug_subject_of_case(const struct ug_case *spec);
