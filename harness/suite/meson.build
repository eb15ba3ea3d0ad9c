sources += files('baseline.c', 'dumps.c', 'find.c', 'propose.c', 'quote.c', 'task.c')
