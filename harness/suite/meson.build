sources += files('baseline.c', 'dumps.c', 'find.c', 'floor.c', 'inputs.c', 'propose.c',
                 'quote.c', 'shards.c', 'task.c')
