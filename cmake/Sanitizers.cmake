# Instruments the library and whatever links to it, an installed consumer included.
set(sanitize -fsanitize=${GRANK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
target_compile_options(grank PUBLIC ${sanitize})
target_compile_options(grank_baseline PRIVATE ${sanitize})
target_link_options(grank PUBLIC ${sanitize})
