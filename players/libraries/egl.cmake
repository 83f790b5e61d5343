machine_headers(EGL KHR)
