sources += files('baseline.c', 'dumps.c', 'find.c', 'inputs.c', 'propose.c', 'quote.c',
                 'shards.c', 'task.c')
