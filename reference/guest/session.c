#include "reference/guest/guest.h"
