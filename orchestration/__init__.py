"""How and when the assets run: definitions, resources, partitions, the schedule and the sensor."""
