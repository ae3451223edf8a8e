# Each driver is a static library that adds itself to sateen_drivers.
