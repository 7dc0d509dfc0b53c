cuport_add_unittest(diff cuport-diff-library)
