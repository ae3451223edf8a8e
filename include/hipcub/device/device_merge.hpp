// One header has all of hipCUB.
#pragma once
#include <hipcub/hipcub.hpp>
