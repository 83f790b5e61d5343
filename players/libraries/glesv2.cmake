machine_headers(GLES3 KHR)
