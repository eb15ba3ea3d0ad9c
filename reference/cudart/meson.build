guest_sources += files()
