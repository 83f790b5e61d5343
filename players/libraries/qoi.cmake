add_notice(QOI /usr/include/qoi.h FROM "Dominic Szablewski.*\nSOFTWARE\\.\n")
machine_headers(qoi.h)
