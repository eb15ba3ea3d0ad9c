sources += files('agreement.c', 'call.c', 'draft.c', 'launch.c', 'members.c', 'pairing.c', 'record.c',
                 'request.c', 'scene.c', 'sheet.c', 'supposed.c', 'transcript.c', 'watch.c')
