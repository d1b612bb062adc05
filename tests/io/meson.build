test_suites += {
  'io': {
    'sources': files(
      'capture_test.c',
      'columns_test.c',
      'convert_test.c',
      'csv_test.c',
      'traffic_test.c',
      'untidy_test.c',
      'files_test.c',
      'helpers.c',
      'json_test.c',
      'number_test.c',
      'relocate_test.c',
      'rows_test.c',
      'readahead_test.c',
    ),
    'command': true,
  },
}
